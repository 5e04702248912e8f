// COFF objects, and PE programs and DLLs, as the search for device code sees them.
#pragma once

#include "runtime/format/host/coff_file.h"
#include "runtime/format/host/host_binary.h"

namespace hfb {

Result<HostBinary> read_host_coff(Bytes file);

}  // namespace hfb
