// The kernels by which hip-fatbin copies and fills. Where no kernel can be executed, memory must still move.
#pragma once

#include "tests/rigs/amd_gpu/dispatch.h"

namespace hfb::sim {

// Does the work of a dispatch if it is one of those, and says whether it was. Throws MemoryFault.
bool emulate_transfer(const Dispatch& dispatch, GpuView& memory);

}  // namespace hfb::sim
