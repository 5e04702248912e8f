#include "runtime/core/host_calls.h"

#include <thread>

#include "runtime/base/os/lifecycle.h"

namespace hfb::hip {

void HostCalls::add(HostCall call) {
  const std::lock_guard lock(mutex_);
  // The thread comes first: if it cannot start, the call is dropped and its fence opens.
  if (!running_) std::thread(&HostCalls::run, shared_from_this()).detach();
  running_ = true;
  calls_.push_back(std::move(call));
}

void HostCalls::run() {
  for (;;) {
    std::unique_lock lock(mutex_);
    running_ = !calls_.empty();
    if (!running_) return;
    auto call = std::make_unique<HostCall>(std::move(calls_.front()));
    calls_.pop_front();
    lock.unlock();

    const Status reached = call->after->wait();
    // With the driver, the function's data may be gone as well.
    if (process_stage() != Stage::driver_gone) call->function(reached);

    // The moment that the fence opens, the program may exit, while this thread is still inside the driver.
    const auto delay = delay_driver_shutdown();
    if (process_stage() == Stage::driver_gone) {
      std::ignore = call.release();
      return;
    }
    call.reset();
  }
}

}  // namespace hfb::hip
