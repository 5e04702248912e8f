// A code object in a ROCr executable of its own.
#pragma once

#include "backends/hsa/device.h"

namespace hfb::hsa {

// `code` goes to ROCr where it lies. ROCr keeps the pointer for debuggers and profilers.
Result<std::unique_ptr<Module>> load_module(HsaDevice& device, Bytes code);

}  // namespace hfb::hsa
