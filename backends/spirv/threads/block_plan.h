// How the host launches a kernel whose threads we schedule.
//
// Each work-item, in a work-group of its own, is a worker: it takes whole blocks in order until there are none left.
// After its own arguments the kernel takes three pointers, and then the numbers of a BlockGeometry one by one:
//   - to the Workers, which must be zero at the first launch;
//   - to memory for the values that threads keep while they pause;
//   - to memory for their variables, which is followed in each worker's share by their stacks.
#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "runtime/base/result.h"

namespace hfb::spirv {

// Drivers allow more threads in a block, but programs size their arrays for HIP's limit, and so does the scheduler.
inline constexpr std::uint32_t kLargestCpuBlock = 1024;

// Of each worker's share of the two memories, and of each stack.
inline constexpr std::uint64_t kThreadMemoryAlignment = 256;

// Each value is an array over the threads. A little more than a block keeps the arrays in different sets of the cache.
inline constexpr std::uint64_t kValueArrayLength = kLargestCpuBlock + 16;

// The sizes are for each thread.
struct BlockPlan {
  std::uint64_t value_size = 0;  // to be multiplied by kValueArrayLength, whatever the block
  std::uint64_t variable_size = 0;
  std::uint64_t largest_frame = 0;  // of a recursive function; 0 if the kernel needs no stacks
};

// By the name of each scheduled kernel. One that the CPU cannot run has the reason, and is no longer in the module.
using BlockPlans = std::map<std::string, Result<BlockPlan>, std::less<>>;

// The last worker of a launch puts the counters back to zero.
struct Workers {
  std::uint64_t started;
  std::uint64_t finished;
  std::uint64_t batches_taken;
  std::uint64_t failures;          // threads that have stopped, for which others might otherwise wait for ever
  std::uint64_t stack_overflowed;  // for the host to read and clear
};

struct BlockGeometry {
  std::uint64_t workers;
  std::uint64_t batch;        // the blocks that a worker takes at once
  std::uint64_t value_share;  // bytes for each worker
  std::uint64_t variable_share;
  std::uint64_t stack_size;  // for each thread
  std::array<std::uint64_t, 3> block;
  std::array<std::uint64_t, 3> blocks;
};

}  // namespace hfb::spirv
