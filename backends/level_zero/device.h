// One GPU.
#pragma once

#include "backends/level_zero/context.h"
#include "runtime/device/device.h"

namespace hfb::level_zero {

// Fails, saying why, for a device that cannot run our kernels.
Result<std::unique_ptr<Device>> open_device(Context& context, ze_device_handle_t device);

}  // namespace hfb::level_zero
