#include "backends/level_zero/memory.h"

#include <limits>

namespace hfb::level_zero {
namespace {

constexpr std::size_t kMemoryAlignment = 256;

class GpuMemory final : public Memory {
 public:
  // `storage` keeps the memory allocated, or mapped.
  GpuMemory(MutableBytes bytes, MemoryKind kind, MemoryNote note, std::shared_ptr<const void> storage)
      : Memory(bytes),
        gpu_(*note.gpu),
        kind_(kind),
        storage_(std::move(storage)),
        listing_(gpu_.machine.known_memory.add(bytes, note)) {
    if (kind_ != MemoryKind::device) ++gpu_.machine.host_writable_count;
  }

  ~GpuMemory() override {
    listing_.reset();
    if (kind_ != MemoryKind::device) --gpu_.machine.host_writable_count;
    if (kind_ == MemoryKind::managed) gpu_.context.deferred.release_after_others(std::move(storage_));
  }

 private:
  Gpu& gpu_;
  MemoryKind kind_;
  std::shared_ptr<const void> storage_;
  KnownMemory::Listing listing_;
};

// Level Zero has nothing between cached and uncached.
bool wants_uncached(Coherence coherence) { return coherence == Coherence::fine || coherence == Coherence::uncached; }

bool allows_atomics(ze_memory_access_cap_flags_t capabilities) {
  return (capabilities & ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC) != 0;
}

// Arc A and Max cards have no atomics on host memory, so managed memory is shared memory, which the driver moves onto
// the card. Host memory is the better choice only if it serves more of the driver's GPUs and loses nothing but speed.
Result<Placement> place_managed(const Gpu& gpu) {
  if (!allows_atomics(gpu.access.sharedSingleDeviceAllocCapabilities)) return Placement::host;
  bool all_reach_it = true;
  for (const Gpu* other : gpu.machine.gpus) {
    if (&other->context != &gpu.context) continue;
    if (!allows_atomics(other->access.hostAllocCapabilities)) return Placement::shared;
    HFB_TRY(const bool reaches, other->can_access(gpu));
    all_reach_it &= reaches;
  }
  return all_reach_it ? Placement::shared : Placement::host;
}

// One driver's host memory means nothing to another, so pinned memory for several comes from the system.
Result<std::unique_ptr<Memory>> allocate_for_every_driver(Gpu& gpu, std::size_t size) {
  static constexpr std::align_val_t kAlignment{kHostPageSize};
  struct Pages {
    std::shared_ptr<void> storage;
    std::vector<HostPages::Lease> leases;  // released first
  };
  const std::size_t rounded = align_up(size, kHostPageSize);
  void* start = rounded >= size ? operator new(rounded, kAlignment, std::nothrow) : nullptr;
  if (!start) return fail(Errc::out_of_memory, "cannot allocate ", size, " bytes of host memory");
  Pages pages{{start, [](void* block) { operator delete(block, kAlignment); }}};
  const MutableBytes bytes(static_cast<std::byte*>(start), rounded);
  HFB_TRY(pages.leases, gpu.machine.host_pages.map(bytes));
  return std::make_unique<GpuMemory>(bytes, MemoryKind::pinned, MemoryNote{&gpu, Placement::mapped},
                                     std::make_shared<Pages>(std::move(pages)));
}

}  // namespace

Result<MemoryHandle> allocate_in_driver(const Gpu& gpu, Placement placement, std::size_t size, Coherence coherence) {
  const void* extension = size > gpu.properties.maxMemAllocSize ? &kRelaxedLimits : nullptr;
  const ze_device_mem_alloc_desc_t device{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, extension};
  ze_host_mem_alloc_desc_t host{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  ze_context_handle_t context = gpu.context.handle.get();
  void* start = nullptr;
  if (placement == Placement::device) {
    HFB_CHECK(HFB_ZE(zeMemAllocDevice, context, &device, size, kMemoryAlignment, gpu.handle, &start));
  } else if (placement == Placement::shared) {
    HFB_CHECK(HFB_ZE(zeMemAllocShared, context, &device, &host, size, kMemoryAlignment, gpu.handle, &start));
  } else {
    host.pNext = extension;
    if (wants_uncached(coherence)) host.flags = ZE_HOST_MEM_ALLOC_FLAG_BIAS_UNCACHED;
    HFB_CHECK(HFB_ZE(zeMemAllocHost, context, &host, size, kMemoryAlignment, &start));
  }
  return MemoryHandle(start, {context});
}

Result<std::unique_ptr<Memory>> allocate_memory(Gpu& gpu, const MemoryRequest& request) {
  if (request.contiguous) return fail(Errc::unsupported, "Level Zero has no physically contiguous memory");
  Placement placement = Placement::host;
  if (request.kind == MemoryKind::device) {
    if (wants_uncached(request.coherence)) {
      return fail(Errc::unsupported, "Level Zero has no fine-grained device memory; use hipHostMalloc");
    }
    placement = Placement::device;
  } else if (request.kind == MemoryKind::managed) {
    HFB_TRY(placement, place_managed(gpu));
  } else if (!wants_uncached(request.coherence) &&
             &gpu.machine.gpus.front()->context != &gpu.machine.gpus.back()->context) {
    auto memory = allocate_for_every_driver(gpu, request.size);
    if (memory || memory.error().code != Errc::unsupported) return memory;
  }
  // Older drivers refuse an argument that points outside every allocation, and the end of an array is a fair one.
  const std::size_t padded = request.size + (request.size < std::numeric_limits<std::size_t>::max() ? 1 : 0);
  const bool is_usual_pinned = request.kind == MemoryKind::pinned && request.coherence == Coherence::usual;
  HFB_TRY(MemoryHandle storage,
          allocate_in_driver(gpu, placement, padded, is_usual_pinned ? Coherence::fine : request.coherence));
  const MutableBytes bytes(static_cast<std::byte*>(storage.get()), request.size);
  return std::make_unique<GpuMemory>(bytes, request.kind, MemoryNote{&gpu, placement}, std::move(storage));
}

Result<std::unique_ptr<Memory>> pin_memory(Gpu& gpu, MutableBytes host) {
  HFB_TRY(auto leases, gpu.machine.host_pages.map(host));
  return std::make_unique<GpuMemory>(host, MemoryKind::pinned, MemoryNote{&gpu, Placement::mapped},
                                     std::make_shared<decltype(leases)>(std::move(leases)));
}

}  // namespace hfb::level_zero
