// Copies and fills that touch memory which the queue's own GPU cannot reach, as with a card beside an integrated GPU.
// Every GPU reaches the host's memory, so they pass through that. They wait, and keep no order with any queue.
#pragma once

#include "backends/level_zero/gpu.h"

namespace hfb::level_zero {

Status relay_copy(Gpu& writer, MutableBytes to, Gpu& reader, Bytes from);
Status relay_fill(Gpu& writer, MutableBytes to, Bytes pattern);

}  // namespace hfb::level_zero
