// What the device, its modules and its queues share.
#pragma once

#include "backends/opencl/api.h"
#include "backends/spirv/deferred_release.h"
#include "runtime/device/address_ranges.h"

namespace hfb::opencl {

// Owned by the device, which outlives everything that refers to it.
struct Engine {
  cl_device_id device;
  ContextHandle context;
  AddressRanges<> known_memory;
  spirv::DeferredRelease deferred;

  // In order, and with timestamps.
  Result<QueueHandle> create_queue() const {
    constexpr cl_queue_properties kProperties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    return HFB_CL_CREATE(QueueHandle, clCreateCommandQueueWithProperties, context.get(), device, +kProperties);
  }
};

}  // namespace hfb::opencl
