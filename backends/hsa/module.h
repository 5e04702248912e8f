// A code object in a ROCr executable of its own.
#pragma once

#include "backends/hsa/device.h"

namespace hfb::hsa {

// The code goes to ROCr where it lies. ROCr keeps the pointer for debuggers and profilers.
Result<std::unique_ptr<Module>> load_module(HsaDevice& device, const ModuleSource& source);

}  // namespace hfb::hsa
