// A module on a GPU, from SPIR-V or a native image.
#pragma once

#include "backends/level_zero/gpu.h"
#include "runtime/device/device.h"

namespace hfb::level_zero {

Result<std::unique_ptr<Module>> load_module(Gpu& gpu, const ModuleSource& source, const DeviceInfo& device);

}  // namespace hfb::level_zero
