// Queues, events and gates on a GPU.
#pragma once

#include "backends/level_zero/gpu.h"
#include "runtime/device/queue.h"

namespace hfb::level_zero {

Result<std::unique_ptr<Queue>> create_queue(Gpu& gpu);

}  // namespace hfb::level_zero
