// Copies and fills, in order with a ring's other work.
//
// ROCr's copy engines do the moving, so no kernel of ours is needed. Each copy waits for the ring's tail, and the ring
// then waits for the copy. The contracts are those of Queue::copy and Queue::fill.
#pragma once

#include "backends/hsa/memory.h"
#include "backends/hsa/ring.h"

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

Status copy_memory(HsaDevice& device, Ring& ring, MutableBytes to, Bytes from);
Status fill_memory(HsaDevice& device, Ring& ring, MutableBytes to, Bytes pattern);

// Only where the driver has shared virtual memory.
Status prefetch_memory(HsaDevice& device, Ring& ring, Bytes range, hsa_agent_t to);

}  // namespace hfb::hsa
