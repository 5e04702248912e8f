// The memory that ROCr has allocated or pinned, and which GPUs may touch it.
//
// A block has a device address and, apart from it, the storage that holds its bytes. The two are the same only where
// they are on hardware. For VRAM and for pinned host memory the device address is an inaccessible reservation, so the
// host crashes if it dereferences one. Under SIM_SVM, pinned memory keeps the host's address and queries do not find
// it.
#pragma once

#include <map>
#include <mutex>
#include <span>

#include "tests/rigs/amd_gpu/address_space.h"
#include "tests/rigs/amd_gpu/thunk/api.h"

namespace hfb::sim {

struct Block;

// Thread-safe. The functions that return bool fail when they do not know the address.
class Allocations {
 public:
  std::optional<Address> allocate(Node owner, u64 size, HsaMemFlags flags);
  bool free(Address address);
  u64 free_vram(Node node);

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
};

}  // namespace hfb::sim
