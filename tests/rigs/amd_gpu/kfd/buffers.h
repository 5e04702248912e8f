// The driver's buffers: VRAM, the host memory that it allocates or pins, and doorbells. The thunk chooses their
// addresses.
#pragma once

#include <linux/kfd_ioctl.h>

#include <map>
#include <mutex>
#include <set>

#include "tests/rigs/amd_gpu/address_space.h"
#include "tests/rigs/amd_gpu/kfd/device.h"

namespace hfb::sim::kfd {

// Thread-safe. The functions that return int give 0 or an errno.
class Buffers {
 public:
  int allocate(kfd_ioctl_alloc_memory_of_gpu_args& args);
  int free(u64 handle);
  int map(kfd_ioctl_map_memory_to_gpu_args& args);
  int unmap(kfd_ioctl_unmap_memory_from_gpu_args& args);

  u64 free_vram(Node node);
  // Lets interrupts go by the mailboxes in that buffer, if there is one.
  void hold_mailboxes(u64 handle);

  // What `node` sees at the address: a buffer, or else shared pages.
  std::optional<Window> find(Node node, Address address);

 private:
  struct Buffer {
    Window window;
    std::set<Node> seen_by;
  };

  int give_storage(Window& window, Node node, kfd_ioctl_alloc_memory_of_gpu_args& args);
  template <class Args>
  int set_seen(Args& args, bool seen);

  std::mutex mutex_;
  std::map<u64, Buffer> buffers_;  // by handle
  std::map<Address, const Buffer*> by_address_;
  std::map<Node, u64> vram_used_;
  u64 next_handle_ = 1;
  u64 next_offset_ = DeviceFile::kFirstBufferOffset;
  u64 mailbox_handle_ = 0;
};

}  // namespace hfb::sim::kfd
