// The kinds of memory.
#pragma once

#include "backends/level_zero/gpu.h"
#include "runtime/device/memory.h"

namespace hfb::level_zero {

Result<std::unique_ptr<Memory>> allocate_memory(Gpu& gpu, const MemoryRequest& request);
Result<std::unique_ptr<Memory>> pin_memory(Gpu& gpu, MutableBytes host);

// For our own use, and so not listed. `placement` is any but Placement::mapped.
Result<MemoryHandle> allocate_in_driver(const Gpu& gpu, Placement placement, std::size_t size,
                                        Coherence coherence = Coherence::usual);

}  // namespace hfb::level_zero
