// The Level Zero functions that we call, and owners for its handles.
#pragma once

#include <level_zero/ze_api.h>

#include <vector>

#include "backends/common/function_table.h"
#include "runtime/device/native.h"

namespace hfb::level_zero {

// clang-format off
#define HFB_LEVEL_ZERO_FUNCTIONS(X)          \
  X(zeCommandListAppendBarrier)              \
  X(zeCommandListAppendLaunchKernel)         \
  X(zeCommandListAppendMemAdvise)            \
  X(zeCommandListAppendMemoryCopy)           \
  X(zeCommandListAppendMemoryCopyRegion)     \
  X(zeCommandListAppendMemoryFill)           \
  X(zeCommandListAppendMemoryPrefetch)       \
  X(zeCommandListAppendWriteGlobalTimestamp) \
  X(zeCommandListCreateImmediate)            \
  X(zeCommandListDestroy)                    \
  X(zeContextCreate)                         \
  X(zeContextDestroy)                        \
  X(zeContextMakeMemoryResident)             \
  X(zeDeviceCanAccessPeer)                   \
  X(zeDeviceGet)                             \
  X(zeDeviceGetCommandQueueGroupProperties)  \
  X(zeDeviceGetComputeProperties)            \
  X(zeDeviceGetMemoryAccessProperties)       \
  X(zeDeviceGetMemoryProperties)             \
  X(zeDeviceGetModuleProperties)             \
  X(zeDeviceGetProperties)                   \
  X(zeDeviceGetSubDevices)                   \
  X(zeDriverGet)                             \
  X(zeDriverGetApiVersion)                   \
  X(zeDriverGetExtensionProperties)          \
  X(zeDriverGetProperties)                   \
  X(zeEventCreate)                           \
  X(zeEventDestroy)                          \
  X(zeEventHostReset)                        \
  X(zeEventHostSignal)                       \
  X(zeEventHostSynchronize)                  \
  X(zeEventPoolCreate)                       \
  X(zeEventPoolDestroy)                      \
  X(zeInit)                                  \
  X(zeKernelCreate)                          \
  X(zeKernelDestroy)                         \
  X(zeKernelGetProperties)                   \
  X(zeKernelSetArgumentValue)                \
  X(zeKernelSetGroupSize)                    \
  X(zeKernelSetIndirectAccess)               \
  X(zeMemAllocDevice)                        \
  X(zeMemAllocHost)                          \
  X(zeMemAllocShared)                        \
  X(zeMemFree)                               \
  X(zeMemGetAddressRange)                    \
  X(zeMemGetAllocProperties)                 \
  X(zeModuleBuildLogDestroy)                 \
  X(zeModuleBuildLogGetString)               \
  X(zeModuleCreate)                          \
  X(zeModuleDestroy)                         \
  X(zeModuleGetGlobalPointer)                \
  X(zeModuleGetNativeBinary)
// clang-format on

struct Api {
  HFB_LEVEL_ZERO_FUNCTIONS(HFB_DECLARE_FUNCTION)

  // Null if the loader is older than release 1.9 of the API.
  ze_result_t (*list_context)(ze_command_list_handle_t, ze_context_handle_t*);
  ze_result_t (*list_device)(ze_command_list_handle_t, ze_device_handle_t*);
  ze_result_t (*list_is_immediate)(ze_command_list_handle_t, ze_bool_t*);

  Status bind(const SharedLibrary& library) {
    HFB_LEVEL_ZERO_FUNCTIONS(HFB_BIND_FUNCTION)
    library.bind_optional(list_context, "zeCommandListGetContextHandle");
    library.bind_optional(list_device, "zeCommandListGetDeviceHandle");
    library.bind_optional(list_is_immediate, "zeCommandListIsImmediate");
    return {};
  }
};

// Opens the loader. Safe from any thread, and to repeat.
Status load_api();

// Only after load_api() has succeeded.
inline const Api& api() { return function_table<Api>; }

Error driver_error(ze_result_t code, std::string_view call);

// Whether a failure says nothing about what was asked for, so that the same request may succeed later.
inline bool is_driver_trouble(const Error& error) {
  return error.code == Errc::out_of_memory || error.code == Errc::kernel_aborted;
}

inline Status check(ze_result_t code, std::string_view call) {
  if (code == ZE_RESULT_SUCCESS) return {};
  return driver_error(code, call);
}

// HFB_CHECK(HFB_ZE(zeInit, flags)) calls the function, and names it in the error.
#define HFB_ZE(function, ...) ::hfb::level_zero::check(::hfb::level_zero::api().function(__VA_ARGS__), #function)

using BuildLogHandle = DriverHandle<Api, ze_module_build_log_handle_t, &Api::zeModuleBuildLogDestroy>;
using CommandListHandle = DriverHandle<Api, ze_command_list_handle_t, &Api::zeCommandListDestroy>;
using ContextHandle = DriverHandle<Api, ze_context_handle_t, &Api::zeContextDestroy>;
using EventHandle = DriverHandle<Api, ze_event_handle_t, &Api::zeEventDestroy>;
using EventPoolHandle = DriverHandle<Api, ze_event_pool_handle_t, &Api::zeEventPoolDestroy>;
using KernelHandle = DriverHandle<Api, ze_kernel_handle_t, &Api::zeKernelDestroy>;
using ModuleHandle = DriverHandle<Api, ze_module_handle_t, &Api::zeModuleDestroy>;

// An owner of either a handle of ours, or one that the program may have kept for itself.
template <class Owner>
using MaybeOwned = std::shared_ptr<typename Owner::element_type>;

template <class Owner>
MaybeOwned<Owner> adopt(typename Owner::pointer handle, Ownership ownership) {
  return ownership == Ownership::borrowed ? MaybeOwned<Owner>(std::shared_ptr<void>(), handle) : Owner(handle);
}

struct MemoryFreer {
  ze_context_handle_t context;
  void operator()(void* memory) const { api().zeMemFree(context, memory); }
};
using MemoryHandle = std::unique_ptr<void, MemoryFreer>;

// An allocation above the device's maxMemAllocSize needs this in its description.
inline constexpr ze_relaxed_allocation_limits_exp_desc_t kRelaxedLimits{
    ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, nullptr, ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};

// For the functions that return a handle through their last parameter.
template <class Owner>
Result<Owner> create(std::string_view call, auto function, auto... arguments) {
  typename Owner::pointer handle = nullptr;
  HFB_CHECK(check(function(arguments..., &handle), call));
  return Owner(handle);
}
#define HFB_ZE_CREATE(Owner, function, ...) \
  ::hfb::level_zero::create<Owner>(#function, ::hfb::level_zero::api().function, __VA_ARGS__)

// For the functions that are called once for a count and again for the items, which start as `blank`.
template <class Item>
Result<std::vector<Item>> list(const Item& blank, std::string_view call, auto function, auto... subject) {
  std::uint32_t count = 0;
  HFB_CHECK(check(function(subject..., &count, nullptr), call));
  std::vector<Item> items(count, blank);
  if (count > 0) HFB_CHECK(check(function(subject..., &count, items.data()), call));
  items.resize(count);
  return items;
}
#define HFB_ZE_LIST(blank, function, ...) \
  ::hfb::level_zero::list(blank, #function, ::hfb::level_zero::api().function __VA_OPT__(, ) __VA_ARGS__)

}  // namespace hfb::level_zero
