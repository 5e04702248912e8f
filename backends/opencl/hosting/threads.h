// The threads on which the driver compiles and runs kernels. Their stacks do not follow `ulimit -s` or the caller's,
// and they take none of the signals that are sent to the process.
#pragma once

#include <pthread.h>

#include <functional>
#include <optional>

#include "runtime/base/result.h"

namespace hfb::opencl {

// What PoCL calls in place of pthread_create.
int create_worker(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*), void* argument);

bool is_driver_thread();

// Runs `work` on a new thread of that kind and waits for it, serving its calls to the dynamic loader if need be.
Status run_on_driver_thread(const std::function<void()>& work);

// The same, for a function that returns a Result.
template <class Function>
std::invoke_result_t<const Function&> call_on_driver_thread(const Function& function) {
  std::optional<std::invoke_result_t<const Function&>> result;
  HFB_CHECK(run_on_driver_thread([&] { result.emplace(function()); }));
  return *std::move(result);
}

}  // namespace hfb::opencl
