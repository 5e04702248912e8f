#include "backends/level_zero/argument_buffer.h"

#include "backends/level_zero/memory.h"

namespace hfb::level_zero {

Status ArgumentBuffer::fill(Gpu& gpu, CommandChain& chain, std::vector<std::byte> arguments,
                            const std::function<Status(const Storage&)>& launch) {
  const std::lock_guard lock(mutex_);
  if (const std::size_t size = std::bit_ceil(arguments.size()); size > size_) {
    HFB_TRY(storage_, allocate_in_driver(gpu, Placement::device, size));
    size_ = size;
  }
  const auto kept = std::make_shared<std::pair<std::vector<std::byte>, Storage>>(std::move(arguments), storage_);
  HFB_CHECK(chain.append_copy({.reads_shared_memory = true, .resource = kept},
                              {static_cast<std::byte*>(storage_.get()), kept->first.size()}, kept->first));
  return launch(storage_);
}

}  // namespace hfb::level_zero
