// Handing images to the driver.
#pragma once

#include "backends/level_zero/gpu.h"
#include "backends/spirv/rewrite.h"

namespace hfb::level_zero {

// All fail with Errc::image_rejected and the driver's log, unless memory ran out or the device was lost.
Result<ModuleHandle> create_module(ze_context_handle_t context, ze_device_handle_t device, ze_module_format_t format,
                                   Bytes image, const std::string& flags = spirv::kIntelBuildFlags);

Result<ModuleHandle> load_native(const Gpu& gpu, Bytes image);

// Null unless the disk cache has what build_spirv made of it, for this device, driver and compiler.
ModuleHandle load_cached(const Gpu& gpu, Bytes spirv, const std::string& flags);

// Compiles SPIR-V as it is given, and caches the result.
Result<ModuleHandle> build_spirv(const Gpu& gpu, Bytes spirv, const std::string& flags);

}  // namespace hfb::level_zero
