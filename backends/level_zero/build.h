// Handing images to the driver.
#pragma once

#include "backends/level_zero/gpu.h"

namespace hfb::level_zero {

// Both fail with Errc::image_rejected and the driver's log, unless memory ran out.
Result<ModuleHandle> load_native(const Gpu& gpu, Bytes image);

// Compiles rewritten SPIR-V, unless the disk cache has the result for this device and driver.
Result<ModuleHandle> build_spirv(const Gpu& gpu, Bytes spirv);

}  // namespace hfb::level_zero
