// The two ways for a GPU to get at ordinary host memory: through a buffer of ours, or by pinning it for a while.
#pragma once

#include "backends/hsa/memory.h"
#include "backends/hsa/recycler.h"

namespace hfb::hsa {

// Part of a block. The block is reused once nothing holds it.
struct StagingBuffer {
  MutableBytes bytes;
  std::shared_ptr<const void> block;
};

// Pinned buffers through which copies pass when a GPU cannot see one end. Safe from any thread, and outlives its
// buffers.
class StagingPool {
 public:
  static constexpr std::size_t kBlockSize = std::size_t{1} << 20;

  StagingPool(const Topology& topology, const HostNode& node) : topology_(topology), node_(node) {}

  // `size` is at most kBlockSize. Small buffers share a block.
  Result<StagingBuffer> take(std::size_t size);

  // Whether so much is in flight that a caller should wait for its own copies before it takes more.
  bool is_crowded() const { return blocks_.in_use() >= kMaxBlocks; }

 private:
  static constexpr std::size_t kMaxBlocks = 16;

  const Topology& topology_;
  const HostNode& node_;
  Recycler<Memory, kMaxBlocks> blocks_;

  std::mutex current_mutex_;  // taken before the recycler's
  std::weak_ptr<Memory> current_;
  std::size_t current_used_ = 0;
};

// Pins ordinary host memory for some GPUs, for the length of one copy. Null if it cannot be, as with read-only pages on
// an old driver, or had better not: ROCr cannot tell two locks on one address apart.
std::unique_ptr<Memory> borrow_pages(Machine& machine, const HostNode& node, MutableBytes host,
                                     std::vector<hsa_agent_t> users);

}  // namespace hfb::hsa
