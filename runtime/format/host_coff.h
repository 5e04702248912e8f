// COFF objects, and PE programs and DLLs.
//
//   PE      "MZ", and at 60 the offset of "PE\0\0", a COFF header and an optional header
//   object  a COFF header at 0, or the larger one of /bigobj
//
// Section headers follow. A name of more than 8 characters is "/" and its offset in the string table, which comes
// after the symbols, or else it is cut short.
#pragma once

#include "runtime/format/host_binary.h"

namespace hfb {

bool is_coff(Bytes file);
Result<HostBinary> read_host_coff(Bytes file);

}  // namespace hfb
