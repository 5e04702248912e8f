// The ROCr functions that we call, listed once.
#pragma once

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <hsa/hsa_ext_image.h>

#include <utility>
#include <vector>

#include "backends/common/function_table.h"
#include "backends/hsa/newer_rocr.h"

#define HFB_HSA_FUNCTIONS(X)               \
  X(init)                                  \
  X(shut_down)                             \
  X(status_string)                         \
  X(system_get_info)                       \
  X(iterate_agents)                        \
  X(agent_get_info)                        \
  X(agent_iterate_isas)                    \
  X(isa_get_info_alt)                      \
  X(signal_create)                         \
  X(signal_destroy)                        \
  X(signal_load_scacquire)                 \
  X(signal_store_relaxed)                  \
  X(signal_store_screlease)                \
  X(signal_exchange_scacq_screl)           \
  X(signal_wait_scacquire)                 \
  X(queue_add_write_index_scacq_screl)     \
  X(queue_create)                          \
  X(queue_destroy)                         \
  X(queue_load_read_index_scacquire)       \
  X(queue_store_write_index_relaxed)       \
  X(code_object_reader_create_from_memory) \
  X(code_object_reader_destroy)            \
  X(executable_create_alt)                 \
  X(executable_destroy)                    \
  X(executable_load_agent_code_object)     \
  X(executable_freeze)                     \
  X(executable_get_symbol_by_name)         \
  X(executable_iterate_agent_symbols)      \
  X(executable_symbol_get_info)            \
  X(ext_image_create_with_layout)          \
  X(ext_image_destroy)                     \
  X(ext_sampler_create)                    \
  X(ext_sampler_destroy)                   \
  X(amd_agent_iterate_memory_pools)        \
  X(amd_agent_memory_pool_get_info)        \
  X(amd_agents_allow_access)               \
  X(amd_memory_pool_get_info)              \
  X(amd_memory_pool_allocate)              \
  X(amd_memory_pool_free)                  \
  X(amd_memory_lock_to_pool)               \
  X(amd_memory_unlock)                     \
  X(amd_memory_fill)                       \
  X(amd_memory_async_copy)                 \
  X(amd_pointer_info)                      \
  X(amd_svm_attributes_set)                \
  X(amd_svm_attributes_get)                \
  X(amd_ipc_memory_create)                 \
  X(amd_ipc_memory_attach)                 \
  X(amd_ipc_memory_detach)                 \
  X(amd_queue_cu_set_mask)                 \
  X(amd_svm_prefetch_async)                \
  X(amd_queue_set_priority)                \
  X(amd_profiling_set_profiler_enabled)    \
  X(amd_profiling_get_dispatch_time)       \
  X(amd_register_system_event_handler)     \
  X(amd_signal_async_handler)

// Those that the headers of 5.2 lack, with their parameters. Each is null if this ROCr lacks it too.
#define HFB_HSA_NEWER_FUNCTIONS(X)                                                                     \
  X(amd_vmem_address_reserve_align, void**, std::size_t, std::uint64_t, std::uint64_t, std::uint64_t)  \
  X(amd_vmem_address_free, void*, std::size_t)                                                         \
  X(amd_vmem_handle_create, hsa_amd_memory_pool_t, std::size_t, hfb::hsa::PhysicalKind, std::uint64_t, \
    hfb::hsa::PhysicalHandle*)                                                                         \
  X(amd_vmem_handle_release, hfb::hsa::PhysicalHandle)                                                 \
  X(amd_vmem_export_shareable_handle, int*, hfb::hsa::PhysicalHandle, std::uint64_t)                   \
  X(amd_vmem_import_shareable_handle, int, hfb::hsa::PhysicalHandle*)                                  \
  X(amd_vmem_map, void*, std::size_t, std::size_t, hfb::hsa::PhysicalHandle, std::uint64_t)            \
  X(amd_vmem_unmap, void*, std::size_t)                                                                \
  X(amd_vmem_set_access, void*, std::size_t, const hfb::hsa::AgentAccess*, std::size_t)

namespace hfb::hsa {

// Each member is the function of that name without its "hsa_".
struct Api {
#define HFB_DECLARE(name) decltype(&::hsa_##name) name;
  HFB_HSA_FUNCTIONS(HFB_DECLARE)
#undef HFB_DECLARE
#define HFB_DECLARE(name, ...) hsa_status_t (*name)(__VA_ARGS__);
  HFB_HSA_NEWER_FUNCTIONS(HFB_DECLARE)
#undef HFB_DECLARE

  Status bind(const SharedLibrary& library);
};

// Opens ROCr's library. Safe from any thread, any number of times.
Status load_api();

// Only after load_api() has succeeded.
inline const Api& api() { return function_table<Api>; }

// ROCr's name for a status, without its long description.
std::string status_name(hsa_status_t status);

// `doing` continues "ROCr failed to ".
Status check(hsa_status_t status, std::string_view doing);

// Gathers what one of ROCr's iteration calls visits. `Context` is what it passes ahead of each item.
template <class T, class... Context>
Result<std::vector<T>> collect(std::string_view doing, auto iterate, auto... subject) {
  std::vector<T> items;
  const auto add = [](Context..., T item, void* list) {
    static_cast<std::vector<T>*>(list)->push_back(item);
    return HSA_STATUS_SUCCESS;
  };
  HFB_CHECK(check(iterate(subject..., add, &items), doing));
  return items;
}

// Owns a handle of the kind {uint64_t handle}.
template <class Handle, hsa_status_t (*Api::*destroy)(Handle)>
class Owned {
 public:
  Owned() = default;
  Owned(Owned&& other) noexcept : handle_(other.release()) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_.handle) (api().*destroy)(handle_);
  }

  Handle get() const { return handle_; }
  Handle* out() { return &handle_; }
  Handle release() { return std::exchange(handle_, {}); }

 private:
  Handle handle_{};
};

}  // namespace hfb::hsa
