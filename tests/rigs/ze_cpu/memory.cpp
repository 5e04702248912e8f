// Allocations.
#include <algorithm>

#include "backends/level_zero/newer_api.h"
#include "tests/rigs/ze_cpu/host_arena.h"

namespace hfb::ze_cpu {
namespace {

struct Allocation : Resource {
  std::shared_ptr<const void> storage;  // null for the program's own memory
};

const void* find_extension(const void* next, std::uint32_t type) {
  for (auto* link = static_cast<const ze_base_desc_t*>(next); link;
       link = static_cast<const ze_base_desc_t*>(link->pNext)) {
    if (std::memcmp(&link->stype, &type, sizeof type) == 0) return link;
  }
  return nullptr;
}

bool is_allowed_size(const void* extensions, std::size_t size) {
  return size > 0 && (size <= kLargestPlainAllocation ||
                      find_extension(extensions, ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC));
}

ze_result_t allocate(ze_context_handle_t context, const void* extensions, std::size_t size, ze_memory_type_t type,
                     ze_device_handle_t device, void** out) {
  if (!is_allowed_size(extensions, size)) return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  std::shared_ptr<std::byte> storage;
  if (!device) {
    storage = allocate_in_host_arena(size);
  } else if (auto memory = driver().cpu->allocate({MemoryKind::device, std::max(size, size + 2 * kPageSize)})) {
    // It gets pages of its own, since a program may register those of its neighbours in the heap.
    std::byte* start = (*memory)->bytes().data();
    start += align_up(address_of(start), kPageSize) - address_of(start);
    storage = {std::shared_ptr<Memory>(*std::move(memory)), start};
  }
  if (!storage) return device ? ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY : ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  // Fresh pages are zero, which would hide a read that overtakes its write.
  constexpr std::size_t kScrambled = std::size_t{1} << 20;
  std::fill_n(storage.get(), std::min(size, kScrambled), std::byte{0xcd});
  const std::uintptr_t address = address_of(storage.get()) | (type == ZE_MEMORY_TYPE_DEVICE ? kDeviceTag : 0);
  *out = reinterpret_cast<void*>(address);
  const std::lock_guard lock(driver().mutex);
  context->driver->regions[address] = {
      {static_cast<std::byte*>(*out), size}, new Allocation{{}, std::move(storage)}, type, device};
  return ZE_RESULT_SUCCESS;
}

ze_result_t map_system_memory(ze_context_handle_t context, const level_zero::SystemMemoryDescription& pages,
                              void** out) {
  const std::uintptr_t start = address_of(pages.start);
  require(start % kPageSize == 0 && pages.size % kPageSize == 0, "memory to map is not whole pages");
  const std::lock_guard lock(driver().mutex);
  auto& regions = context->driver->regions;
  require(
      !context->driver->region_at(pages.start) && regions.lower_bound(start) == regions.lower_bound(start + pages.size),
      "a page was mapped twice");
  regions[start] = {
      {static_cast<std::byte*>(pages.start), pages.size}, new Allocation, ZE_MEMORY_TYPE_HOST, nullptr, true};
  *out = pages.start;
  return ZE_RESULT_SUCCESS;
}

ze_result_t allocate_on_host(ze_context_handle_t context, const ze_host_mem_alloc_desc_t* description, std::size_t size,
                             std::size_t, void** out) {
  const void* pages = find_extension(description->pNext, level_zero::kSystemMemoryStructure);
  if (!pages) return allocate(context, description->pNext, size, ZE_MEMORY_TYPE_HOST, nullptr, out);
  require(!is_old_release(), "an extension was used that the driver does not have");
  if (!is_allowed_size(description->pNext, size)) return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  return map_system_memory(context, *static_cast<const level_zero::SystemMemoryDescription*>(pages), out);
}

ze_result_t free_memory(ze_context_handle_t context, void* start) {
  const std::lock_guard lock(driver().mutex);
  const auto region = context->driver->regions.extract(address_of(start));
  if (!region) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  const std::unique_ptr<Allocation> allocation(static_cast<Allocation*>(region.mapped().owner));
  require(allocation->users == 0, "memory was freed while a command refers to it");
  return ZE_RESULT_SUCCESS;
}

ze_result_t describe_allocation(ze_context_handle_t context, const void* address,
                                ze_memory_allocation_properties_t* out, ze_device_handle_t* device) {
  const std::lock_guard lock(driver().mutex);
  const Region* region = context->driver->region_at(address);
  out->type = region ? region->type : ZE_MEMORY_TYPE_UNKNOWN;
  if (device) *device = region ? region->device : nullptr;
  return ZE_RESULT_SUCCESS;
}

}  // namespace
}  // namespace hfb::ze_cpu

using namespace hfb::ze_cpu;

HFB_ZE_TABLE(Mem, ze_mem_dditable_t) {
  table.pfnAllocDevice = [](auto context, auto description, auto size, auto, auto device, auto out) {
    return allocate(context, description->pNext, size, ZE_MEMORY_TYPE_DEVICE, device, out);
  };
  table.pfnAllocShared = [](auto context, auto description, auto, auto size, auto, auto device, auto out) {
    return allocate(context, description->pNext, size, ZE_MEMORY_TYPE_SHARED, device, out);
  };
  table.pfnAllocHost = allocate_on_host;
  table.pfnFree = free_memory;
  table.pfnGetAllocProperties = describe_allocation;
  table.pfnGetAddressRange = [](auto context, auto address, auto start, auto size) {
    const std::lock_guard lock(driver().mutex);
    const Region* region = context->driver->region_at(address);
    if (!region) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    if (start) *start = region->bytes.data();
    if (size) *size = region->bytes.size();
    return ZE_RESULT_SUCCESS;
  };
}
