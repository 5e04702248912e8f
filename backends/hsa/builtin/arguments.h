// What the built-in kernels take. Each has one of these as its only parameter. Both compilers read this file.
#pragma once

#include <cstdint>

#include "runtime/device/word_relation.h"

namespace hfb::hsa::builtin {

inline constexpr std::uint32_t kBlockSize = 256;

// What a thread moves at a time. The chunks of a row are aligned in the destination, so its first and last may be
// short.
inline constexpr std::uint64_t kChunkSize = 16;

// For __hfb_copy and __hfb_fill. A grid may be smaller than the shape, and its threads then take several chunks each.
struct Transfer {
  struct End {
    std::uint64_t start, row_pitch, slice_pitch;
  };

  End to, from;
  std::uint64_t width, height, depth;
  std::uint32_t pattern;  // as it lies in any aligned word of the destination
  std::uint32_t block_x, block_y;
  std::uint32_t grid_x, grid_y, grid_z;  // in threads
};

// For __hfb_wait.
struct Wait {
  std::uint64_t address, value, mask;
  std::uint32_t size;
  WordRelation relation;
};

// What a cooperative kernel finds through its hidden argument. The layout is that of AMD's device library.
struct GridState {
  std::uint64_t group_barrier;  // an address, or 0 for a grid that is alone
  std::uint32_t rank, count;
  std::uint64_t threads_before, threads;
  std::uint64_t barrier;  // for chips that count their blocks in memory
  std::uint32_t blocks;
};

// For __hfb_begin_grid.
struct BeginGrid {
  std::uint64_t address;
  GridState state;
  std::uint32_t uses_gws;
};

}  // namespace hfb::hsa::builtin
