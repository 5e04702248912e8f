// ROCr's own copy and fill kernels. They are imitated, so that they are fast and work on every target.
#pragma once

#include "tests/rigs/amd_gpu/dispatch.h"

namespace hfb::sim {

bool is_rocr_kernel(const Dispatch& dispatch);

// Throws MemoryFault.
void run_rocr_kernel(const Dispatch& dispatch, GpuView& memory);

}  // namespace hfb::sim
