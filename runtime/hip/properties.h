// What HIP calls a device's compute capability.
#pragma once

#include "runtime/device/device_info.h"

namespace hfb::hip {

// gfx1030 is 10.3.0, and a device that is not AMD's is 0.0.0.
std::array<int, 3> version_of(const DeviceInfo& info);

}  // namespace hfb::hip
