// Keeps `exit` from pulling the driver's compiler out from under it.
//
// PoCL compiles a kernel on a thread of its own, when a launch with a new shape reaches the head of its queue. If
// `main` returns meanwhile, LLVM's static objects are destroyed in the middle of that, and the process crashes. So exit
// waits until such launches have started. It does not wait for any kernel to finish.
#pragma once

#include "backends/opencl/api.h"

namespace hfb::opencl {

// Both are safe from any thread.
void guard_exit_of_this_thread();
void hold_exit_until_started(EventHandle launch);

}  // namespace hfb::opencl
