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

// Requests that are newer than Debian 12's header. The last two are only in the driver that AMD ships itself.
struct ExportArgs {
  u64 handle;
  u32 flags;
  int descriptor;
};
struct IpcName {
  int process, descriptor;
  u32 serial, unused;
};
struct IpcExportArgs {
  u64 handle;
  IpcName name;
  GpuId gpu_id;
  u32 flags;
};
struct IpcImportArgs {
  u64 handle, va_addr, mmap_offset;
  IpcName name;
  GpuId gpu_id;
  u32 flags;
};

// Thread-safe. The functions that return int give 0 or an errno.
class Buffers {
 public:
  int allocate(kfd_ioctl_alloc_memory_of_gpu_args& args);
  int free(u64 handle);
  int map(kfd_ioctl_map_memory_to_gpu_args& args);
  int unmap(kfd_ioctl_unmap_memory_from_gpu_args& args);

  int export_descriptor(ExportArgs& args);
  int import_descriptor(kfd_ioctl_import_dmabuf_args& args);
  int export_name(IpcExportArgs& args);
  int import_name(IpcImportArgs& args);

  // For libdrm, which maps a buffer for one GPU at an address of its caller's choice.
  int bind(Node node, const Window& window);
  int unbind(Node node, Address address);

  u64 free_vram(Node node);
  // Lets interrupts go by the mailboxes in that buffer, if there is one.
  void hold_mailboxes(u64 handle);

  // What `node` sees at the address: a buffer, or else shared pages.
  std::optional<Window> find(Node node, Address address);

 private:
  struct Pages;

  struct Buffer {
    Window window;
    std::set<Node> seen_by;
    std::shared_ptr<Pages> pages;         // null unless they are in this process's device file
    std::shared_ptr<const int> exported;  // a descriptor, once there is one
  };

  // These need the lock held. The first gives null for a buffer that cannot be exported.
  const int* exported(u64 handle);
  int import(int descriptor, Address address, u64& handle);

  int give_storage(Buffer& buffer, Node node, kfd_ioctl_alloc_memory_of_gpu_args& args);
  template <class Args>
  int set_seen(Args& args, bool seen);

  std::mutex mutex_;
  std::map<u64, Buffer> buffers_;  // by handle
  std::map<Address, const Buffer*> by_address_;
  std::map<Node, std::map<Address, Window>> bound_;
  std::map<Node, u64> vram_used_;
  u64 next_handle_ = 1;
  u64 next_offset_ = DeviceFile::kFirstBufferOffset;
  u64 mailbox_handle_ = 0;
};

}  // namespace hfb::sim::kfd
