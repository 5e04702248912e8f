// What the device, its modules and its queues share.
#pragma once

#include <atomic>

#include "backends/common/deferred_release.h"
#include "backends/opencl/api.h"
#include "backends/opencl/hosting/loader_lock.h"
#include "backends/opencl/hosting/threads.h"
#include "backends/opencl/waiting.h"
#include "runtime/device/address_ranges.h"

namespace hfb::opencl {

// Owned by the device, which outlives everything that refers to it.
struct Engine {
  cl_device_id device;
  ContextHandle context;
  bool is_adopted;                       // see hosting/pocl.h
  std::atomic<bool> has_failed = false;  // for good, since later work would miss the failed command's results
  AddressRanges<> known_memory;
  spirv::DeferredRelease deferred;

  Status health() const { return has_failed ? failed_command() : Status(); }

  // A command also fails with any that it is still waiting for.
  Status wait(cl_event command) {
    const Status waited = wait_for_event(command);
    if (status_of(command) < CL_COMPLETE) has_failed = true;
    return waited ? health() : waited;
  }

  // For calls that compile, or that wait while a worker does. `function` returns a Result. An engine whose calls to the
  // dynamic loader we do not see must stay on the thread that holds the loader's lock.
  auto call_compiler(const auto& function) const {
    return !is_adopted && may_hold_loader_lock() ? function() : call_on_engine_thread(function);
  }

  // In order, and with timestamps.
  Result<QueueHandle> create_queue() const {
    constexpr cl_queue_properties kProperties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    return HFB_CL_CREATE(QueueHandle, clCreateCommandQueueWithProperties, context.get(), device, +kProperties);
  }
};

}  // namespace hfb::opencl
