// The kinds of memory.
#include <limits>
#include "backends/level_zero/device.h"
#include "runtime/base/aligned_memory.h"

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
    HFB_TRY(const bool reaches, other->can_reach(gpu));
    all_reach_it &= reaches;
  }
  return all_reach_it ? Placement::shared : Placement::host;
}

// One driver's host memory means nothing to another, so pinned memory for several comes from the system.
Result<std::unique_ptr<Memory>> allocate_for_every_driver(Gpu& gpu, std::size_t size) {
  struct Pages {
    std::shared_ptr<void> storage;
    std::vector<HostPages::Lease> leases;  // released first
  };
  const std::size_t rounded = align_up(size, kHostPageSize);
  Pages pages{rounded >= size ? allocate_aligned(rounded, kHostPageSize) : nullptr};
  if (!pages.storage) return fail(Errc::out_of_memory, "cannot allocate ", size, " bytes of host memory");
  const MutableBytes bytes(static_cast<std::byte*>(pages.storage.get()), rounded);
  HFB_TRY(pages.leases, gpu.machine.host_pages.map(bytes));
  return std::make_unique<GpuMemory>(bytes, MemoryKind::pinned, MemoryNote{&gpu, Placement::mapped},
                                     std::make_shared<Pages>(std::move(pages)));
}

}  // namespace

Result<MemoryHandle> Gpu::allocate_in_driver(Placement placement, std::size_t size, Coherence coherence) const {
  const void* extension = size > properties.maxMemAllocSize ? &kRelaxedLimits : nullptr;
  const ze_device_mem_alloc_desc_t device{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, extension};
  ze_host_mem_alloc_desc_t host{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  ze_context_handle_t owner = context.handle.get();
  void* start = nullptr;
  if (placement == Placement::device) {
    HFB_CHECK(HFB_ZE(zeMemAllocDevice, owner, &device, size, kMemoryAlignment, handle, &start));
  } else if (placement == Placement::shared) {
    HFB_CHECK(HFB_ZE(zeMemAllocShared, owner, &device, &host, size, kMemoryAlignment, handle, &start));
  } else {
    host.pNext = extension;
    if (wants_uncached(coherence)) host.flags = ZE_HOST_MEM_ALLOC_FLAG_BIAS_UNCACHED;
    HFB_CHECK(HFB_ZE(zeMemAllocHost, owner, &host, size, kMemoryAlignment, &start));
  }
  return MemoryHandle(start, {owner});
}

Result<std::unique_ptr<Memory>> Gpu::allocate(const MemoryRequest& request) {
  context.deferred.collect();
  if (request.contiguous) return fail(Errc::unsupported, "Level Zero has no physically contiguous memory");
  Placement placement = Placement::host;
  if (request.kind == MemoryKind::device) {
    if (wants_uncached(request.coherence)) {
      return fail(Errc::unsupported, "Level Zero has no fine-grained device memory; use hipHostMalloc");
    }
    placement = Placement::device;
  } else if (request.kind == MemoryKind::managed) {
    HFB_TRY(placement, place_managed(*this));
  } else if (!wants_uncached(request.coherence) && &machine.gpus.front()->context != &machine.gpus.back()->context) {
    auto memory = allocate_for_every_driver(*this, request.size);
    if (memory || memory.error().code != Errc::unsupported) return memory;
  }
  // Older drivers refuse an argument that points outside every allocation, and the end of an array is a fair one.
  const std::size_t padded = request.size + (request.size < std::numeric_limits<std::size_t>::max() ? 1 : 0);
  const bool is_usual_pinned = request.kind == MemoryKind::pinned && request.coherence == Coherence::usual;
  HFB_TRY(MemoryHandle storage,
          allocate_in_driver(placement, padded, is_usual_pinned ? Coherence::fine : request.coherence));
  const MutableBytes bytes(static_cast<std::byte*>(storage.get()), request.size);
  return std::make_unique<GpuMemory>(bytes, request.kind, MemoryNote{this, placement}, std::move(storage));
}

Result<std::unique_ptr<Memory>> Gpu::pin(MutableBytes host, Coherence coherence) {
  if (coherence == Coherence::uncached) {
    return fail(Errc::unsupported, "Level Zero cannot make registered memory uncached; use hipHostMalloc");
  }
  HFB_TRY(auto leases, machine.host_pages.map(host));
  return std::make_unique<GpuMemory>(host, MemoryKind::pinned, MemoryNote{this, Placement::mapped},
                                     std::make_shared<decltype(leases)>(std::move(leases)));
}

// Managed memory is coarse-grained as it is. Nor is the driver told that memory is mostly read: with a preferred place
// as well, Intel's would stop bringing it back to the host, and so change the program's results.
Status Gpu::advise(Bytes range, Advice advice, const Device* here) {
  if (advice == Advice::fine_grained && !info().shares_managed_memory) {
    return fail(Errc::unsupported,
                "managed memory is always coarse-grained on this GPU. Use hipHostMalloc for fine-grained memory.");
  }
  if (advice != Advice::preferred_here && advice != Advice::preferred_nowhere) return {};
  const bool prefers_gpu = advice == Advice::preferred_here && here;
  for (Gpu* gpu : machine.gpus) {
    if (!prefers_gpu) HFB_CHECK(gpu->advise_driver(range, ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION));
    if (prefers_gpu && gpu == here) HFB_CHECK(gpu->advise_driver(range, ZE_MEMORY_ADVICE_SET_PREFERRED_LOCATION));
  }
  return {};
}

Status Gpu::advise_driver(Bytes range, ze_memory_advice_t advice) {
  if (!moves(range.data())) return {};
  HFB_TRY(CommandChain * chain, own_chain());
  return chain->append_hint([&](ze_command_list_handle_t list) {
    return HFB_ZE(zeCommandListAppendMemAdvise, list, handle, range.data(), range.size(), advice);
  });
}

std::optional<KnownMemory::Range> Gpu::find_memory(const void* address) {
  auto ours = machine.known_memory.find(address);
  if (ours || !program_shares_driver) return ours;
  ze_memory_allocation_properties_t memory{ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
  ze_device_handle_t place = nullptr;
  void* start = nullptr;
  std::size_t size = 0;
  if (!HFB_ZE(zeMemGetAllocProperties, context.handle.get(), address, &memory, &place) ||
      memory.type == ZE_MEMORY_TYPE_UNKNOWN ||
      !HFB_ZE(zeMemGetAddressRange, context.handle.get(), address, &start, &size)) {
    return std::nullopt;
  }
  // A device that we do not have may be a part of this one, or the card that this one is a part of.
  const auto owner = std::ranges::find(machine.gpus, place, &Gpu::handle);
  MemoryNote note{owner == machine.gpus.end() ? this : *owner, Placement::host};
  if (memory.type == ZE_MEMORY_TYPE_DEVICE) note.placement = Placement::device;
  if (memory.type == ZE_MEMORY_TYPE_SHARED) note.placement = Placement::shared;
  return KnownMemory::Range{{static_cast<const std::byte*>(start), size}, note};
}

std::optional<ForeignMemory> Gpu::find_foreign(const void* address) {
  const auto memory = machine.known_memory.find(address) ? std::nullopt : find_memory(address);
  if (!memory || memory->note.gpu != this) return std::nullopt;
  const MutableBytes bytes(const_cast<std::byte*>(memory->bytes.data()), memory->bytes.size());
  if (memory->note.placement == Placement::device) return ForeignMemory{bytes, MemoryKind::device};
  return ForeignMemory{bytes, memory->note.placement == Placement::shared ? MemoryKind::managed : MemoryKind::pinned};
}

bool Gpu::moves(const void* address) {
  const auto memory = find_memory(address);
  return memory ? memory->note.placement == Placement::shared && memory->note.gpu == this : uses_any_host_memory();
}

bool Gpu::knows(const void* address) {
  const Result<bool> allocated = context.has_allocated(address);
  return allocated && *allocated;
}

}  // namespace hfb::level_zero
