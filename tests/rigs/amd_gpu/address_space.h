// Memory as a GPU sees it. Each of the two drivers keeps its own record of what is mapped.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "tests/rigs/amd_gpu/common.h"

namespace hfb::sim {

// Where a block's bytes are. It keeps them alive, even if the block is freed meanwhile.
struct Window {
  Address address = 0;
  u64 size = 0;
  u8* storage = nullptr;
  std::shared_ptr<const void> block;
  Node vram_of = 0;  // 0 for the host's memory
  bool takes_atomics = true;

  bool holds(Address first, u64 count) const { return first - address < size && count <= size - (first - address); }
  u8* at(Address inside) const { return storage + (inside - address); }
};

// The block that holds `address`, if `node` sees it. The driver defines this, and it is thread-safe.
std::optional<Window> find_window(Node node, Address address);

// Tells the views when what they remember may be stale. Thread-safe.
class Translations {
 public:
  // For the driver to call whenever a GPU may have lost sight of a block.
  void invalidate() { ++generation_; }
  u64 generation() const { return generation_.load(std::memory_order_acquire); }

 private:
  std::atomic<u64> generation_{0};
};

enum class Access { kRead, kWrite };

// Thrown when a GPU touches memory that it does not see.
struct MemoryFault {
  Address address;
  Access access;
  const char* reason = "is not mapped to this GPU";
};

// Reports the fault, with who caused it, and passes it on to ROCr.
void raise_fault(Node node, const char* culprit, const MemoryFault& fault);

// One GPU's view of the address space, with a cache of translations. For one thread.
class GpuView {
 public:
  explicit GpuView(Node node) : node_(node) {}

  // Drops translations that may be stale. Storage that was handed out stays valid until this is called.
  void refresh();

  // Null if the GPU does not see all of the range in one block. The next look-up may reuse the Window.
  const Window* window(Address address, u64 size) {
    for (const Window& window : recent_) {
      if (window.holds(address, size)) return &window;
    }
    return look_up(address, size);
  }

  // Throws MemoryFault.
  u8* translate(Address address, u64 size, Access access) {
    if (const Window* found = window(address, size)) return found->at(address);
    throw fault_in(address, access);
  }

 private:
  const Window* look_up(Address address, u64 size);
  MemoryFault fault_in(Address address, Access access);

  Node node_;
  u64 generation_ = 0;
  std::array<Window, 8> recent_;
  std::size_t next_victim_ = 0;
  std::vector<std::shared_ptr<const void>> evicted_;
};

}  // namespace hfb::sim
