// Queues on a GPU.
#pragma once

#include "backends/level_zero/gpu.h"
#include "runtime/device/queue.h"

namespace hfb::level_zero {

// `device` is the one that `gpu` belongs to.
Result<std::unique_ptr<Queue>> create_queue(Device& device, Gpu& gpu, Priority priority);

}  // namespace hfb::level_zero
