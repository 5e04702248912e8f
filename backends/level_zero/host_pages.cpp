#include "backends/level_zero/host_pages.h"

#include "backends/level_zero/device.h"
#include "backends/level_zero/newer_api.h"

namespace hfb::level_zero {
namespace {

std::uintptr_t page_of(std::uintptr_t address) { return address - address % kHostPageSize; }

Result<MemoryHandle> map_for_driver(const Gpu& gpu, MutableBytes pages) {
  const Error no_way = fail(Errc::unsupported, "the driver of ", printable(gpu.properties.name),
                            " cannot map existing memory; allocate it with hipHostMalloc");
  const SystemMemoryDescription system{.start = pages.data(), .size = pages.size()};
  ze_relaxed_allocation_limits_exp_desc_t relaxed = kRelaxedLimits;
  ze_host_mem_alloc_desc_t description{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  if (gpu.context.features.maps_system_memory) {
    description.pNext = &system;
  } else if (gpu.properties.vendorId == kIntelVendor) {
    description.flags = kIntelUseHostPointerFlag;
  } else {
    return no_way;
  }
  // Intel's driver looks for this one only at the head of the list.
  if (pages.size() > gpu.properties.maxMemAllocSize) relaxed.pNext = std::exchange(description.pNext, &relaxed);

  ze_context_handle_t context = gpu.context.handle.get();
  void* start = pages.data();
  const ze_result_t code = api().zeMemAllocHost(context, &description, pages.size(), kHostPageSize, &start);
  if (code == ZE_RESULT_ERROR_INVALID_ENUMERATION) return no_way;
  HFB_CHECK(check(code, "zeMemAllocHost"));
  MemoryHandle mapping(start, {context});
  if (start != pages.data()) return no_way;
  return mapping;
}

}  // namespace

std::size_t HostPages::piece_from(Bytes range, const std::byte* at) {
  const std::uintptr_t start = address_of(range.data());
  const std::uintptr_t end = start + range.size();
  for (const std::uintptr_t edge : {std::uintptr_t{align_up(start, kHostPageSize)}, page_of(end)}) {
    if (address_of(at) < edge && edge < end) return edge - address_of(at);
  }
  return end - address_of(at);
}

Result<std::vector<HostPages::Lease>> HostPages::map(MutableBytes range) {
  std::vector<Lease> leases;
  for (const std::byte* at = range.data(); contains(range, at); at += piece_from(range, at)) {
    const std::uintptr_t first = page_of(address_of(at));
    const std::size_t size = align_up(address_of(at) + piece_from(range, at) - first, kHostPageSize);
    HFB_TRY(leases.emplace_back(), lease({reinterpret_cast<std::byte*>(first), size}));
  }
  return leases;
}

Result<HostPages::Lease> HostPages::lease(MutableBytes pages) {
  std::unique_lock lock(mutex_);
  if (runs_.overlapping(pages).empty()) {
    HFB_TRY(Run mapped, map_run(pages));
    runs_.insert(pages, std::move(mapped));
  }
  const auto* run = runs_.find(pages.data());
  if (!run || run->range.data() != pages.data() || run->range.size() != pages.size()) {
    return fail(Errc::already_registered, "the memory at ", hex(pages.data()), " overlaps some that is registered");
  }
  ++run->value.leases;
  lock.unlock();
  return Lease(pages.data(), [this, run](const void*) {
    const std::lock_guard relock(mutex_);
    if (--run->value.leases == 0) runs_.erase(*run);
  });
}

Result<HostPages::Run> HostPages::map_run(MutableBytes pages) const {
  Run run;
  for (const Gpu* gpu : gpus_) {
    ze_context_handle_t context = gpu->context.handle.get();
    if (run.mappings.empty() || run.mappings.back().get_deleter().context != context) {
      HFB_TRY(run.mappings.emplace_back(), map_for_driver(*gpu, pages));
    }
    // A kernel that is given a pointer into one run goes on into the next, which the driver would not foresee.
    // One that keeps no account of what is resident says that it is uninitialised.
    const ze_result_t code = api().zeContextMakeMemoryResident(context, gpu->handle, pages.data(), pages.size());
    if (code != ZE_RESULT_ERROR_UNINITIALIZED) HFB_CHECK(check(code, "zeContextMakeMemoryResident"));
  }
  return run;
}

}  // namespace hfb::level_zero
