// The OpenCL functions that we call, and owners for its handles.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <string>

#include "backends/common/function_table.h"

namespace hfb::opencl {

// clang-format off
#define HFB_OPENCL_FUNCTIONS(X)         \
  X(clBuildProgram)                     \
  X(clCreateCommandQueueWithProperties) \
  X(clCreateContext)                    \
  X(clCreateKernel)                     \
  X(clCreateProgramWithIL)              \
  X(clCreateUserEvent)                  \
  X(clEnqueueBarrierWithWaitList)       \
  X(clEnqueueMarkerWithWaitList)        \
  X(clEnqueueNDRangeKernel)             \
  X(clEnqueueNativeKernel)              \
  X(clFlush)                            \
  X(clGetCommandQueueInfo)              \
  X(clGetContextInfo)                   \
  X(clGetDeviceIDs)                     \
  X(clGetDeviceInfo)                    \
  X(clGetEventInfo)                     \
  X(clGetEventProfilingInfo)            \
  X(clGetExtensionFunctionAddressForPlatform) \
  X(clGetKernelWorkGroupInfo)           \
  X(clGetPlatformIDs)                   \
  X(clGetPlatformInfo)                  \
  X(clGetProgramBuildInfo)              \
  X(clReleaseCommandQueue)              \
  X(clReleaseContext)                   \
  X(clReleaseEvent)                     \
  X(clReleaseKernel)                    \
  X(clReleaseProgram)                   \
  X(clRetainCommandQueue)               \
  X(clRetainContext)                    \
  X(clRetainEvent)                      \
  X(clSetKernelArg)                     \
  X(clSetKernelArgSVMPointer)           \
  X(clSetUserEventStatus)               \
  X(clWaitForEvents)
// clang-format on

struct Api {
  HFB_OPENCL_FUNCTIONS(HFB_DECLARE_FUNCTION)

  Status bind(const SharedLibrary& library) {
    HFB_OPENCL_FUNCTIONS(HFB_BIND_FUNCTION)
    return {};
  }
};

// Opens the ICD loader. Safe from any thread, and to repeat.
Status load_api();

// Only after load_api() has succeeded.
inline const Api& api() { return function_table<Api>; }

Error driver_error(cl_int code, std::string_view call);

// What every call answers once a queued command has failed.
Error failed_command();

inline Status check(cl_int code, std::string_view call) {
  if (code == CL_SUCCESS) return {};
  return driver_error(code, call);
}

// HFB_CHECK(HFB_CL(clFlush, queue)) calls the function, and names it in the error.
#define HFB_CL(function, ...) ::hfb::opencl::check(::hfb::opencl::api().function(__VA_ARGS__), #function)

using ContextHandle = DriverHandle<Api, cl_context, &Api::clReleaseContext>;
using EventHandle = DriverHandle<Api, cl_event, &Api::clReleaseEvent>;
using KernelHandle = DriverHandle<Api, cl_kernel, &Api::clReleaseKernel>;
using ProgramHandle = DriverHandle<Api, cl_program, &Api::clReleaseProgram>;
using QueueHandle = DriverHandle<Api, cl_command_queue, &Api::clReleaseCommandQueue>;

inline EventHandle retain(cl_event event) {
  api().clRetainEvent(event);
  return EventHandle(event);
}

// For the functions that return a handle, and their status through a last parameter.
template <class Owner>
Result<Owner> create(std::string_view call, auto function, auto... arguments) {
  cl_int code = CL_SUCCESS;
  Owner handle(function(arguments..., &code));
  HFB_CHECK(check(code, call));
  return handle;
}
#define HFB_CL_CREATE(Owner, function, ...) \
  ::hfb::opencl::create<Owner>(#function, ::hfb::opencl::api().function, __VA_ARGS__)

// The answer of a clGet...Info function, given its leading arguments. Zero or empty if the driver has none.
template <class T>
T query(auto function, auto... subject) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer
  return function(subject..., sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

std::string query_text(auto function, auto... subject) {
  std::size_t size = 0;
  if (function(subject..., 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  if (function(subject..., size, text.data(), nullptr) != CL_SUCCESS) return {};
  return text.substr(0, text.find('\0'));
}

// CL_QUEUED counts down to CL_COMPLETE, and a failure is below that.
inline cl_int status_of(cl_event event) {
  return query<cl_int>(api().clGetEventInfo, event, cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS});
}

}  // namespace hfb::opencl
