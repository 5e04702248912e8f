// What the probes of the SPIR-V backends share.
#pragma once

#include <chrono>

#include "backends/opencl/api.h"
#include "hip/hip_runtime_api.h"
#include "hip_fatbin.h"

namespace hfb::bench {

using Clock = std::chrono::steady_clock;

inline double microseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

inline Status check_hip(hipError_t status) {
  if (status == hipSuccess) return {};
  return fail(Errc::driver, hfb_last_error());
}

// The first engine, as any OpenCL program finds it.
struct BareEngine {
  cl_device_id device = nullptr;
  opencl::ContextHandle context;
  opencl::QueueHandle queue;

  static Result<BareEngine> open() {
    using namespace opencl;
    HFB_CHECK(load_api());
    BareEngine engine;
    cl_platform_id platform = nullptr;
    HFB_CHECK(HFB_CL(clGetPlatformIDs, 1, &platform, nullptr));
    HFB_CHECK(HFB_CL(clGetDeviceIDs, platform, CL_DEVICE_TYPE_CPU, 1, &engine.device, nullptr));
    HFB_TRY(engine.context,
            HFB_CL_CREATE(ContextHandle, clCreateContext, nullptr, 1U, &engine.device, nullptr, nullptr));
    HFB_TRY(engine.queue, HFB_CL_CREATE(QueueHandle, clCreateCommandQueueWithProperties, engine.context.get(),
                                        engine.device, nullptr));
    return engine;
  }

  Status wait() const {
    cl_event marker = nullptr;
    HFB_CHECK(HFB_CL(clEnqueueMarkerWithWaitList, queue.get(), 0, nullptr, &marker));
    const opencl::EventHandle owner(marker);
    return HFB_CL(clWaitForEvents, 1, &marker);
  }
};

}  // namespace hfb::bench
