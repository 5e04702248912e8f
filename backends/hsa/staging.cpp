#include "backends/hsa/staging.h"

namespace hfb::hsa {
namespace {

// Copy engines are fastest on whole cache lines.
constexpr std::size_t kBufferAlignment = 256;

}  // namespace

Result<std::shared_ptr<Memory>> StagingPool::take_block() {
  std::unique_ptr<Memory> block;
  {
    const std::lock_guard lock(idle_mutex_);
    idle_.reserve(kMaxBlocks);  // so that giving a block back cannot fail
    if (!idle_.empty()) {
      block = std::move(idle_.back());
      idle_.pop_back();
    }
  }
  if (!block) {
    HFB_TRY(block, PoolMemory::allocate(node_.memory, kBlockSize, topology_.gpu_agents()));
  }
  ++blocks_in_use_;
  return std::shared_ptr<Memory>(block.release(), [this](Memory* used) {
    std::unique_ptr<Memory> owner(used);
    --blocks_in_use_;
    const std::lock_guard lock(idle_mutex_);
    if (idle_.size() < kMaxBlocks) idle_.push_back(std::move(owner));
  });
}

Result<StagingBuffer> StagingPool::take(std::size_t size) {
  const std::lock_guard lock(current_mutex_);
  std::shared_ptr<Memory> block = current_.lock();
  if (!block || current_used_ + size > kBlockSize) {
    HFB_TRY(block, take_block());
    current_ = block;
    current_used_ = 0;
  }
  const MutableBytes bytes = block->bytes().subspan(current_used_, size);
  current_used_ += align_up(size, kBufferAlignment);
  return StagingBuffer{bytes, std::move(block)};
}

}  // namespace hfb::hsa
