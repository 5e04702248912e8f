// Naming a kernel, for traces and messages.
#pragma once

#include <string>

#include "tests/rigs/amd_gpu/address_space.h"

namespace hfb::sim {

// The descriptor's symbol without ".kd", or "?" if it has none.
std::string kernel_name(Address descriptor, GpuView& memory);

}  // namespace hfb::sim
