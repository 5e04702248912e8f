#include "tests/rigs/amd_gpu/kfd/buffers.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <span>

#include "tests/rigs/amd_gpu/events.h"
#include "tests/rigs/amd_gpu/kfd/exported_buffer.h"
#include "tests/rigs/amd_gpu/kfd/flag_names.h"
#include "tests/rigs/amd_gpu/kfd/shared_pages.h"
#include "tests/rigs/amd_gpu/settings.h"

namespace hfb::sim {

std::optional<Window> find_window(Node node, Address address) { return the<kfd::Buffers>().find(node, address); }

namespace kfd {
namespace {

// The last two are newer than Debian 12's header.
constexpr FlagName kBufferFlags[] = {{KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE, "executable"},
                                     {KFD_IOC_ALLOC_MEM_FLAGS_PUBLIC, "public"},
                                     {KFD_IOC_ALLOC_MEM_FLAGS_COHERENT, "coherent"},
                                     {KFD_IOC_ALLOC_MEM_FLAGS_UNCACHED, "uncached"},
                                     {1 << 24, "ext-coherent"},
                                     {1 << 23, "contiguous"}};

void trace_allocation(const Window& window, Node node, u32 flags) {
  if (flags & (KFD_IOC_ALLOC_MEM_FLAGS_DOORBELL | KFD_IOC_ALLOC_MEM_FLAGS_MMIO_REMAP)) return;
  trace("allocate gpu=%u address=%#lx size=%lu place=%s flags=%s", node - 1, window.address, window.size,
        window.vram_of ? "vram" : "host", flag_names(flags, kBufferFlags).c_str());
}

// Null for a negative one.
std::shared_ptr<const int> own_descriptor(int descriptor) {
  if (descriptor < 0) return nullptr;
  return {new int(descriptor), [](const int* owned) { close(*std::unique_ptr<const int>(owned)); }};
}

}  // namespace

// There is no telling when the last user of an exported buffer has let go, so its pages last as long as the process.
struct Buffers::Pages {
  ~Pages() {
    munmap(start, where.size);
    if (!was_exported) the<DeviceFile>().discard(where.offset, where.size);
  }

  u8* start = nullptr;
  ExportedBuffer where;
  bool was_exported = false;
};

int Buffers::allocate(kfd_ioctl_alloc_memory_of_gpu_args& args) {
  const std::optional<Node> node = node_of(args.gpu_id);
  if (!node || args.size == 0) return EINVAL;
  if (args.size > DeviceFile::kSize) return ENOMEM;
  Buffer made{{.address = args.va_addr,
               .size = round_up(args.size, kPageSize),
               .vram_of = args.flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM ? *node : 0}};
  Window& window = made.window;
  window.takes_atomics =
      window.vram_of || the<Settings>().host_takes_atomics(args.flags & KFD_IOC_ALLOC_MEM_FLAGS_COHERENT);
  const std::lock_guard lock(mutex_);
  if (const int error = give_storage(made, *node, args)) return error;
  if (the<Settings>().traces_driver) trace_allocation(window, *node, args.flags);
  vram_used_[window.vram_of] += window.size;
  args.handle = next_handle_++;
  const Buffer& buffer = buffers_[args.handle] = std::move(made);
  if (args.va_addr != 0) by_address_[args.va_addr] = &buffer;
  return 0;
}

int Buffers::give_storage(Buffer& buffer, Node node, kfd_ioctl_alloc_memory_of_gpu_args& args) {
  Window& window = buffer.window;
  const DeviceFile& file = the<DeviceFile>();
  if (args.flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR) {
    window.storage = reinterpret_cast<u8*>(args.mmap_offset);
    // A ring is mapped twice in a row, and its size counts both.
    const bool is_doubled = args.flags & KFD_IOC_ALLOC_MEM_FLAGS_AQL_QUEUE_MEM;
    return process_has(args.mmap_offset, is_doubled ? window.size / 2 : window.size) ? 0 : EFAULT;
  }
  if (args.flags & KFD_IOC_ALLOC_MEM_FLAGS_DOORBELL) {
    window.storage = reinterpret_cast<u8*>(&file.doorbell(node, 0));
    return 0;
  }
  if (window.vram_of) {
    if ((args.flags & KFD_IOC_ALLOC_MEM_FLAGS_PUBLIC) && !the<Settings>().large_bar) return EINVAL;
    if (window.size > the<Settings>().vram_size - vram_used_[node]) return ENOMEM;
  }
  if (window.size > DeviceFile::kSize - next_offset_) return ENOMEM;
  window.storage = file.map(next_offset_, window.size);
  if (!window.storage) return ENOMEM;
  window.block = buffer.pages = std::make_shared<Pages>();
  buffer.pages->start = window.storage;
  buffer.pages->where = {.process = getpid(),
                         .device_file = file.descriptor(),
                         .serial = static_cast<u32>(next_handle_),
                         .offset = next_offset_,
                         .size = window.size,
                         .node = node,
                         .flags = args.flags};
  args.mmap_offset = next_offset_;
  next_offset_ += window.size;
  return 0;
}

int Buffers::free(u64 handle) {
  const std::lock_guard lock(mutex_);
  const auto found = buffers_.find(handle);
  if (found == buffers_.end()) return EINVAL;
  if (handle == mailbox_handle_) return EPERM;
  const Window& window = found->second.window;
  if (the<Settings>().traces_driver) trace("free address=%#lx", window.address);
  if (found->second.pages) vram_used_[window.vram_of] -= window.size;
  by_address_.erase(window.address);
  buffers_.erase(found);
  the<Translations>().invalidate();
  return 0;
}

template <class Args>
int Buffers::set_seen(Args& args, bool seen) {
  const std::lock_guard lock(mutex_);
  const auto found = buffers_.find(args.handle);
  if (found == buffers_.end() || args.n_devices == 0) return EINVAL;
  const std::span gpus(reinterpret_cast<const GpuId*>(args.device_ids_array_ptr), args.n_devices);
  for (; args.n_success < gpus.size(); ++args.n_success) {
    const std::optional<Node> node = node_of(gpus[args.n_success]);
    if (!node) return EINVAL;
    if (seen) {
      found->second.seen_by.insert(*node);
    } else if (found->second.seen_by.erase(*node) != 0) {
      the<Translations>().invalidate();
    }
  }
  return 0;
}

int Buffers::map(kfd_ioctl_map_memory_to_gpu_args& args) { return set_seen(args, true); }
int Buffers::unmap(kfd_ioctl_unmap_memory_from_gpu_args& args) { return set_seen(args, false); }

const int* Buffers::exported(u64 handle) {
  const auto found = buffers_.find(handle);
  if (found == buffers_.end()) return nullptr;
  Buffer& buffer = found->second;
  if (!buffer.exported && buffer.pages) {
    buffer.exported = own_descriptor(memfd_create("sim-dma-buf", MFD_CLOEXEC));
    if (!buffer.exported || !buffer.pages->where.write(*buffer.exported)) fatal("cannot export a buffer");
    buffer.pages->was_exported = true;
  }
  return buffer.exported.get();
}

int Buffers::import(int descriptor, Address address, u64& handle) {
  const std::optional<ExportedBuffer> where = ExportedBuffer::read(descriptor);
  std::optional<Window> window = where ? where->map() : std::nullopt;
  if (!window) return EINVAL;
  window->address = address;
  handle = next_handle_++;
  const Buffer& buffer = buffers_[handle] = {.window = *std::move(window),
                                             .exported = own_descriptor(fcntl(descriptor, F_DUPFD_CLOEXEC, 0))};
  if (address != 0) by_address_[address] = &buffer;
  return 0;
}

int Buffers::export_descriptor(ExportArgs& args) {
  const std::lock_guard lock(mutex_);
  const int* descriptor = exported(args.handle);
  if (!descriptor) return EINVAL;
  args.descriptor = fcntl(*descriptor, F_DUPFD_CLOEXEC, 0);
  return args.descriptor < 0 ? EMFILE : 0;
}

int Buffers::import_descriptor(kfd_ioctl_import_dmabuf_args& args) {
  const std::lock_guard lock(mutex_);
  u64 handle = 0;
  const int error = import(static_cast<int>(args.dmabuf_fd), args.va_addr, handle);
  args.handle = handle;
  return error;
}

int Buffers::export_name(IpcExportArgs& args) {
  const std::lock_guard lock(mutex_);
  const int* descriptor = exported(args.handle);
  const std::optional<ExportedBuffer> where = descriptor ? ExportedBuffer::read(*descriptor) : std::nullopt;
  if (!where) return EINVAL;
  args.name = {getpid(), *descriptor, where->serial};
  return 0;
}

// The thunk takes an offset of 0 for memory of no GPU. This one lies past the end of the file, so the host faults
// there.
int Buffers::import_name(IpcImportArgs& args) {
  const auto descriptor = own_descriptor(open_descriptor_of(args.name.process, args.name.descriptor));
  const std::optional<ExportedBuffer> where = descriptor ? ExportedBuffer::read(*descriptor) : std::nullopt;
  if (!where || where->serial != args.name.serial) return EINVAL;
  args.mmap_offset = DeviceFile::kSize;
  args.flags = 0;
  const std::lock_guard lock(mutex_);
  return import(*descriptor, args.va_addr, args.handle);
}

int Buffers::bind(Node node, const Window& window) {
  const std::lock_guard lock(mutex_);
  return bound_[node].try_emplace(window.address, window).second ? 0 : EINVAL;
}

int Buffers::unbind(Node node, Address address) {
  const std::lock_guard lock(mutex_);
  the<Translations>().invalidate();
  return bound_[node].erase(address) > 0 ? 0 : ENOENT;
}

u64 Buffers::free_vram(Node node) {
  const std::lock_guard lock(mutex_);
  return the<Settings>().vram_size - vram_used_[node];
}

void Buffers::hold_mailboxes(u64 handle) {
  const std::lock_guard lock(mutex_);
  const auto found = buffers_.find(handle);
  if (found == buffers_.end()) return;
  mailbox_handle_ = handle;
  the<Events>().use_mailboxes(reinterpret_cast<u64*>(found->second.window.storage));
}

std::optional<Window> Buffers::find(Node node, Address address) {
  const std::lock_guard lock(mutex_);
  if (const auto after = bound_[node].upper_bound(address);
      after != bound_[node].begin() && std::prev(after)->second.holds(address, 1)) {
    return std::prev(after)->second;
  }
  const auto above = by_address_.upper_bound(address);
  Range gap{0, above == by_address_.end() ? kAddressLimit : above->first};
  if (above != by_address_.begin()) {
    const Buffer& below = *std::prev(above)->second;
    if (below.window.holds(address, 1))
      return below.seen_by.contains(node) ? std::optional(below.window) : std::nullopt;
    gap.start = below.window.address + below.window.size;
  }
  return the<SharedPages>().find(node, address, gap);
}

}  // namespace kfd
}  // namespace hfb::sim
