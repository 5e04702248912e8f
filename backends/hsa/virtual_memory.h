// ROCr's virtual memory calls.
#pragma once

#include "runtime/device/virtual_memory.h"

namespace hfb::hsa {

class HsaDevice;

std::unique_ptr<VirtualMemory> make_virtual_memory(HsaDevice& device);

}  // namespace hfb::hsa
