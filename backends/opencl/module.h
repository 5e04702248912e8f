// A module on a CPU engine.
#pragma once

#include "backends/opencl/engine.h"
#include "runtime/device/module.h"

namespace hfb::opencl {

// Rewrites and builds SPIR-V.
Result<std::unique_ptr<Module>> load_module(Engine& engine, Bytes spirv, std::uint32_t max_block_size);

}  // namespace hfb::opencl
