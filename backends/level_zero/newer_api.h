// What we use of Level Zero that came after the oldest headers that we build with. Each is used only if the driver
// says that it has it.
#pragma once

#include <level_zero/ze_api.h>

#include <cstdint>
#include <string_view>

namespace hfb::level_zero {

// ZE_COMMAND_QUEUE_FLAG_IN_ORDER, of release 1.7. Intel's driver had it long before it reported that release, which
// shows by an extension that works only on such lists.
inline constexpr ze_command_queue_flags_t kInOrderFlag = ZE_BIT(1);
inline constexpr std::uint32_t kInOrderRelease = ZE_MAKE_VERSION(1, 7);
inline constexpr std::string_view kCounterEventsExtension = "ZE_experimental_event_pool_counter_based";

// ze_external_memmap_sysmem_ext_desc_t. It makes zeMemAllocHost map whole pages of the program's, at their own address.
inline constexpr std::string_view kSystemMemoryExtension = "ZE_extension_external_memmap_sysmem";
inline constexpr std::uint32_t kSystemMemoryStructure = 0x00020037;
struct SystemMemoryDescription {
  std::uint32_t stype = kSystemMemoryStructure;
  const void* next = nullptr;
  void* start;
  std::uint64_t size;
};

// ZEX_HOST_MEM_ALLOC_FLAG_USE_HOST_PTR, by which Intel's earlier drivers do the same. The address goes in where the
// result comes out.
inline constexpr ze_host_mem_alloc_flags_t kIntelUseHostPointerFlag = ZE_BIT(30);
inline constexpr std::uint32_t kIntelVendor = 0x8086;

}  // namespace hfb::level_zero
