// Waiting for the engine. Unlike clWaitForEvents and clFinish, these also work inside dlopen and dlclose.
#pragma once

#include "backends/opencl/api.h"

namespace hfb::opencl {

// Whether it has completed or failed. Asking again and again is enough for that to happen.
bool has_ended(cl_event event);

Status wait_for_event(cl_event event);

}  // namespace hfb::opencl
