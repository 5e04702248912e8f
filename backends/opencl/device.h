// An OpenCL CPU device.
#pragma once

#include "backends/opencl/api.h"
#include "runtime/device/device.h"

namespace hfb::opencl {

Result<std::unique_ptr<Device>> open_device(cl_device_id device, bool is_adopted);

template <class T>
T device_value(cl_device_id device, cl_device_info name) {
  return query<T>(api().clGetDeviceInfo, device, name);
}

inline std::string device_text(cl_device_id device, cl_device_info name) {
  return query_text(api().clGetDeviceInfo, device, name);
}

}  // namespace hfb::opencl
