// Finds the device code in a program, library or object.
//
// Neither way of looking is enough alone. Section names are lost when a linker script renames them or the section
// table is stripped, and an unlinked object has device code that no descriptor points at. So both are used, and what
// both find is listed once. Device code itself is never searched for a magic, which could occur inside an image.
#pragma once

#include "runtime/format/fat_binary.h"

namespace hfb {

// In the order of the file.
std::vector<FatBinary> find_fat_binaries(const HostBinary& host);

}  // namespace hfb
