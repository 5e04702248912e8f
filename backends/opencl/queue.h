// Queues, events and fences on a CPU engine.
#pragma once

#include "backends/opencl/engine.h"
#include "runtime/device/queue.h"

namespace hfb::opencl {

Result<std::unique_ptr<Queue>> create_queue(Engine& engine);

}  // namespace hfb::opencl
