// A check of everything in a code object's ELF tables that a loader follows.
//
// ROCr trusts those tables: a wrong name, link or address ends the process in an assertion or a wild access.
#pragma once

#include "runtime/base/bytes.h"

namespace hfb {

// The instructions and the kernel descriptors are not looked at.
Status check_code_object_tables(Bytes code_object);

// The tables and then the metadata: all that the HSA backend would find fault with.
Status check_code_object(Bytes code_object);

}  // namespace hfb
