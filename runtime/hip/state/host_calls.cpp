#include "runtime/hip/state/host_calls.h"

#include <thread>

#include "runtime/base/lifecycle.h"

namespace hfb::hip {

void HostCalls::add(HostCall call) {
  const std::lock_guard lock(mutex_);
  // The thread comes first: if it cannot start, the call is dropped and its gate opens.
  if (!running_) std::thread(&HostCalls::run, shared_from_this()).detach();
  running_ = true;
  calls_.push_back(std::move(call));
}

void HostCalls::run() {
  for (;;) {
    std::unique_lock lock(mutex_);
    running_ = !calls_.empty();
    if (!running_) return;
    HostCall call = std::move(calls_.front());
    calls_.pop_front();
    lock.unlock();

    const Status reached = call.after->wait();
    if (process_stage() == Stage::driver_gone) {
      // The function's data may be gone as well.
      std::ignore = call.gate.release();
      return;
    }
    call.function(reached);
  }
}

}  // namespace hfb::hip
