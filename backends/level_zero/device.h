// One GPU.
#pragma once

#include "backends/level_zero/gpu.h"
#include "runtime/device/device.h"

namespace hfb::level_zero {

struct OpenedDevice {
  std::unique_ptr<Device> device;
  Gpu* gpu;  // the device's
};

// Fails, saying why, for a device that cannot run our kernels.
Result<OpenedDevice> open_device(Machine& machine, Context& context, ze_device_handle_t handle);

}  // namespace hfb::level_zero
