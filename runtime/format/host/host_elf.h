// ELF programs, shared libraries and objects.
#pragma once

#include "runtime/format/host/host_binary.h"

namespace hfb {

// A linked file needs no section headers. Nothing is read but headers, symbols and relocations.
Result<HostBinary> read_host_elf(Bytes file);

}  // namespace hfb
