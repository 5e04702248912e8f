// DPC++'s SPIR-V, which reaches a driver as its compiler left it.
#pragma once

#include "runtime/format/spirv/module.h"

namespace hfb::ze_cpu {

// The module in the form that the runtime gives HIP's, which the engine takes. Absent unless it is DPC++'s.
Result<std::optional<spirv::Words>> adapt_if_sycl(Bytes image);

}  // namespace hfb::ze_cpu
