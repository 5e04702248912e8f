// The memory that ROCr has allocated or pinned, and which GPUs may touch it.
//
// A block has a device address and, apart from it, the storage that holds its bytes. The two are the same only where
// they are on hardware. For VRAM and for pinned host memory the device address is an inaccessible reservation, so the
// host crashes if it dereferences one. Under SIM_SVM, pinned memory keeps the host's address and queries do not find
// it.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "tests/rigs/amd_gpu/common.h"
#include "tests/rigs/amd_gpu/thunk.h"

namespace hfb::sim {

struct Block;

// Where a block's bytes are. It keeps them alive, even if the block is freed meanwhile.
struct Window {
  Address address = 0;
  u64 size = 0;
  u8* storage = nullptr;
  std::shared_ptr<const Block> block;
  bool takes_atomics = true;

  bool holds(Address first, u64 count) const { return first - address < size && count <= size - (first - address); }
  u8* at(Address inside) const { return storage + (inside - address); }
};

// Thread-safe. The functions that return bool fail when they do not know the address.
class AddressSpace {
 public:
  std::optional<Address> allocate(Node owner, u64 size, HsaMemFlags flags);
  bool free(Address address);

  // Pins are counted, and named by their host address.
  bool pin(Address host, u64 size, HsaMemFlags flags);
  bool unpin(Address host);

  // Makes `nodes` the GPUs that see the block, and returns the device address of `address`.
  std::optional<Address> map(Address address, u64 size, std::span<const Node> nodes);
  bool unmap(Address address);

  bool describe(Address address, HsaPointerInfo& info);
  bool set_user_data(Address address, void* data);

  // The block that holds `address`, if `node` sees it.
  std::optional<Window> find(Node node, Address address);

  // Changes whenever a GPU may have lost sight of a block.
  u64 generation() const { return generation_.load(std::memory_order_acquire); }

 private:
  // One host address can be pinned with several sizes, but is released by address alone. So all go together.
  struct Pin {
    u32 count = 0;
    std::vector<std::shared_ptr<Block>> blocks;  // by rising size
  };

  std::shared_ptr<Block> by_device_address(Address address) const;
  std::shared_ptr<Block> by_any_address(Address address, u64 size) const;

  std::mutex mutex_;
  std::map<Address, std::shared_ptr<Block>> blocks_;
  std::map<Address, Pin> pins_;
  std::map<Node, u64> vram_used_;
  std::atomic<u64> generation_{0};
};

enum class Access { kRead, kWrite };

// Thrown when a GPU touches memory that it does not see.
struct MemoryFault {
  Address address;
  Access access;
  const char* reason = "is not mapped to this GPU";
};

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
  std::vector<std::shared_ptr<const Block>> evicted_;
};

}  // namespace hfb::sim
