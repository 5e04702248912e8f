// Allocations.
#include <algorithm>

#include "tests/rigs/ze_cpu/driver.h"

namespace hfb::ze_cpu {
namespace {

struct Allocation : Resource {
  std::unique_ptr<Memory> memory;
};

bool has_relaxed_limits(const void* next) {
  for (auto* link = static_cast<const ze_base_desc_t*>(next); link;
       link = static_cast<const ze_base_desc_t*>(link->pNext)) {
    if (link->stype == ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC) return true;
  }
  return false;
}

ze_result_t allocate(const void* extensions, std::size_t size, ze_device_handle_t device, void** out) {
  if (size == 0 || (size > kLargestPlainAllocation && !has_relaxed_limits(extensions))) {
    return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  }
  auto memory = driver().cpu->allocate({MemoryKind::device, size});
  if (!memory) return device ? ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY : ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  const MutableBytes bytes = (*memory)->bytes();
  // Fresh pages are zero, which would hide a read that overtakes its write.
  constexpr std::size_t kScrambled = std::size_t{1} << 20;
  std::ranges::fill(bytes.first(std::min(size, kScrambled)), std::byte{0xcd});
  *out = bytes.data();
  const std::lock_guard lock(driver().mutex);
  driver().regions[address_of(*out)] = {bytes, new Allocation{{}, *std::move(memory)}, device};
  return ZE_RESULT_SUCCESS;
}

ze_result_t free_memory(ze_context_handle_t, void* start) {
  const std::lock_guard lock(driver().mutex);
  const auto region = driver().regions.extract(address_of(start));
  if (!region) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  const std::unique_ptr<Allocation> allocation(static_cast<Allocation*>(region.mapped().owner));
  require(allocation->users == 0, "memory was freed while a command refers to it");
  return ZE_RESULT_SUCCESS;
}

}  // namespace
}  // namespace hfb::ze_cpu

using namespace hfb::ze_cpu;

HFB_ZE_TABLE(Mem, ze_mem_dditable_t) {
  table.pfnAllocDevice = [](auto, auto description, auto size, auto, auto device, auto out) {
    return allocate(description->pNext, size, device, out);
  };
  table.pfnAllocHost = [](auto, auto description, auto size, auto, auto out) {
    return allocate(description->pNext, size, nullptr, out);
  };
  table.pfnFree = free_memory;
}
