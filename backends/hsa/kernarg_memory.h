// The memory from which kernels read their arguments.
#pragma once

#include <optional>

#include "backends/hsa/memory.h"

namespace hfb::hsa {

// A short kernel starts sooner if its arguments are in VRAM. The host then writes them through the BAR, where they can
// be overtaken by the doorbell unless they are flushed.
class KernargMemory {
 public:
  static Result<KernargMemory> allocate(const Topology& topology, const Gpu& gpu, std::size_t size);

  MutableBytes bytes() const { return memory_->bytes(); }

  // Between writing a block and publishing its packet.
  void flush(MutableBytes block) const {
    if (flush_ != Flush::none && !block.empty()) flush_through_bar(block);
  }

 private:
  enum class Flush { none, fence, flush_register, read_back };

  static std::optional<Flush> flush_for_vram(const Gpu& gpu);
  void flush_through_bar(MutableBytes block) const;

  std::unique_ptr<Memory> memory_;
  Flush flush_ = Flush::none;
  volatile std::uint32_t* flush_register_ = nullptr;
};

}  // namespace hfb::hsa
