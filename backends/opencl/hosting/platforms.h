// Starts the installed OpenCL drivers.
//
// The ICD loader opens and starts all of them inside its first call. So its dlopen is rebound, which lets us adopt PoCL
// between the two, keep a second release of PoCL out, and hear why a driver did not load.
#pragma once

#include <string>
#include <vector>

#include "backends/opencl/api.h"

namespace hfb::opencl {

struct Platforms {
  std::vector<cl_platform_id> started;
  std::vector<std::string> left_out;  // each names a driver and the reason
};

// Only after load_api() has succeeded. Safe from any thread, and to repeat.
Platforms start_platforms();

}  // namespace hfb::opencl
