// Pinned buffers through which copies pass when a GPU cannot see one end.
#pragma once

#include "backends/hsa/memory.h"

namespace hfb::hsa {

// Part of a block. The block is reused once nothing holds it.
struct StagingBuffer {
  MutableBytes bytes;
  std::shared_ptr<const void> block;
};

// Safe from any thread, and outlives its buffers.
class StagingPool {
 public:
  static constexpr std::size_t kBlockSize = std::size_t{1} << 20;

  StagingPool(const Topology& topology, const HostNode& node) : topology_(topology), node_(node) {}

  // `size` is at most kBlockSize. Small buffers share a block.
  Result<StagingBuffer> take(std::size_t size);

  // Whether so much is in flight that a caller should wait for its own copies before it takes more.
  bool is_crowded() const { return blocks_in_use_ >= kMaxBlocks; }

 private:
  static constexpr std::size_t kMaxBlocks = 16;

  Result<std::shared_ptr<Memory>> take_block();

  const Topology& topology_;
  const HostNode& node_;
  std::atomic<std::size_t> blocks_in_use_ = 0;

  std::mutex idle_mutex_;
  std::vector<std::unique_ptr<Memory>> idle_;

  std::mutex current_mutex_;  // taken before idle_mutex_
  std::weak_ptr<Memory> current_;
  std::size_t current_used_ = 0;
};

}  // namespace hfb::hsa
