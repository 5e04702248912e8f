// Copies from ordinary host memory.
#pragma once

#include <cstddef>

namespace hfb::spirv {

// Such a copy must have read its source by the time it returns. Up to this size the source is duplicated, which spares
// the caller a wait for the queue.
inline constexpr std::size_t kLargestStagedCopy = std::size_t{1} << 20;

}  // namespace hfb::spirv
