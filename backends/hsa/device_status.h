// Waiting on a GPU that can fail.
#pragma once

#include <deque>

#include "backends/hsa/signal.h"

namespace hfb::hsa {

// Whether a GPU still works. The first failure stands for the life of the process, because the driver stops the
// queues and their signals never complete. Safe from any thread.
class DeviceStatus {
 public:
  explicit DeviceStatus(std::uint64_t ticks_per_second) : ticks_per_second_(ticks_per_second) {}
  ~DeviceStatus() { delete failure_.load(); }

  void report(const Error& error);

  // Another GPU is queueing behind a signal of this one, and so is lost with it if that signal is still pending.
  void add_dependant(DeviceStatus& waiter, SignalRef signal);

  Status status() const {
    const Error* failure = failure_.load(std::memory_order_acquire);
    return failure ? *failure : Status();
  }

  // An engine reports a copy that went wrong by making its signal negative, and a barrier waits for zero for ever.
  void watch_copy(SignalRef done);

  // status(), after a look at the copies. For those who have found work unfinished.
  Status examine();

  // Returns when the signal is done or the GPU has failed.
  Status wait(const Signal& signal);

 private:
  std::uint64_t ticks_per_second_;
  std::atomic<const Error*> failure_ = nullptr;
  std::mutex mutex_;
  std::vector<std::pair<DeviceStatus*, SignalRef>> dependants_;
  std::deque<SignalRef> copies_;  // oldest first
};

}  // namespace hfb::hsa
