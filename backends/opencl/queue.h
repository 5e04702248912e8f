// Queues, events and fences on a CPU engine.
#pragma once

#include "backends/opencl/engine.h"
#include "runtime/device/device.h"

namespace hfb::opencl {

Result<std::unique_ptr<Queue>> create_queue(Device& device, Engine& engine);

}  // namespace hfb::opencl
