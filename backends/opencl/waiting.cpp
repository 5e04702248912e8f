#include "backends/opencl/waiting.h"

#include "backends/opencl/hosting/loader_lock.h"

namespace hfb::opencl {

bool has_ended(cl_event event) {
  serve_loader_calls();
  return status_of(event) <= CL_COMPLETE;
}

Status wait_for_event(cl_event event) {
  const auto is_over = [event] { return status_of(event) <= CL_COMPLETE; };
  // The walk of the stack costs no time that would not be spent waiting.
  if (!is_over() && may_hold_loader_lock()) serve_loader_calls_until(is_over);
  return HFB_CL(clWaitForEvents, 1, &event);
}

}  // namespace hfb::opencl
