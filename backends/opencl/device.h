// An OpenCL CPU device. What it does with modules and queues is in module.cpp and queue.cpp.
#pragma once

#include <atomic>

#include "backends/common/deferred_release.h"
#include "backends/opencl/api.h"
#include "backends/opencl/hosting/loader_lock.h"
#include "backends/opencl/hosting/threads.h"
#include "runtime/device/address_ranges.h"
#include "runtime/device/device.h"

namespace hfb::opencl {

template <class T>
T device_value(cl_device_id device, cl_device_info name) {
  return query<T>(api().clGetDeviceInfo, device, name);
}

inline std::string device_text(cl_device_id device, cl_device_info name) {
  return query_text(api().clGetDeviceInfo, device, name);
}

inline cl_platform_id platform_of(cl_device_id device) {
  return device_value<cl_platform_id>(device, CL_DEVICE_PLATFORM);
}

// Whether it has completed or failed. Asking again and again is enough for that to happen, even inside dlopen.
bool has_ended(cl_event event);

// Unlike clWaitForEvents and clFinish, it also works inside dlopen and dlclose.
Status wait_for_event(cl_event event);

// It outlives its modules, queues and memory.
class CpuDevice final : public Device {
 public:
  CpuDevice(cl_device_id handle, ContextHandle context, bool is_adopted);

  Result<std::unique_ptr<Module>> load(const ModuleSource& source) override;
  Result<std::unique_ptr<Queue>> create_queue(Priority priority) override;
  Result<std::unique_ptr<Memory>> allocate(const MemoryRequest& request) override;
  Result<std::unique_ptr<Memory>> pin(MutableBytes host, Coherence coherence) override;
  Status write_now(MutableBytes to, Bytes from) override;
  std::optional<ForeignMemory> find_foreign(const void* address) override;
  NativeHandles native_handles() const override { return {0, address_of(handle), address_of(context.get())}; }
  Result<std::unique_ptr<Queue>> adopt_queue(NativeQueue queue, Ownership ownership) override;
  Result<std::shared_ptr<Event>> adopt_event(NativeEvent event, Ownership ownership) override;

  Status check_not_lost() const { return has_failed ? failed_command() : Status(); }

  // A command also fails with any that it is still waiting for.
  Status wait(cl_event command);

  // For calls that compile, or that wait while a worker does. `function` returns a Result. A driver whose calls to the
  // dynamic loader we do not see must stay on the thread that holds the loader's lock.
  auto call_compiler(const auto& function) const {
    return !is_adopted && may_hold_loader_lock() ? function() : call_on_driver_thread(function);
  }

  // In order, and with timestamps.
  Result<QueueHandle> create_command_queue() const;

  cl_device_id handle;
  ContextHandle context;
  bool is_adopted;                       // see hosting/pocl.h
  std::atomic<bool> has_failed = false;  // for good, since later work would miss the failed command's results
  AddressRanges<> known_memory;
  DeferredRelease deferred;

 private:
  clGetMemAllocInfoINTEL_fn describe_memory_ = nullptr;  // null unless the driver has unified shared memory
};

}  // namespace hfb::opencl
