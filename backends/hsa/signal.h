// Completion signals, and waiting for them on a GPU that can fail.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>
#include "backends/hsa/api.h"
#include "backends/hsa/recycler.h"

namespace hfb::hsa {

// 1 while its work is pending, and 0 or less once that is done.
using Signal = Owned<hsa_signal_t, &Api::signal_destroy>;
Result<Signal> create_signal(hsa_signal_value_t value);

inline bool is_done(const Signal& signal) { return api().signal_load_scacquire(signal.get()) < 1; }
inline bool has_succeeded(const Signal& signal) { return api().signal_load_scacquire(signal.get()) == 0; }

// Once the host has learnt that some work is done, on any GPU, it may change what that work read, or pass on what it
// wrote. These count such moments, so that a ring can tell whether its GPU's caches may have gone stale.
inline constinit std::atomic<std::uint64_t> completions_seen_by_host = 0;
inline void note_host_saw_completion() { completions_seen_by_host.fetch_add(1, std::memory_order_relaxed); }

// A packet that names a signal holds one of these until the packet has retired. A signal that went back to the pool
// any sooner could be pending again by the time that the packet looks at it.
using SignalRef = std::shared_ptr<const Signal>;

// Each signal costs a system call, so they are reused. Safe from any thread, and outlives its signals.
class SignalPool {
 public:
  Result<SignalRef> take_pending();

 private:
  // The kernel gives a process 4096 interrupt events. Signals beyond those can only be polled.
  static constexpr std::size_t kMaxIdle = 256;

  Recycler<Signal, kMaxIdle> signals_;
};

// Whether a GPU still works. The first failure stands for the life of the process, because the driver stops the
// queues and their signals never complete. Safe from any thread.
class DeviceStatus {
 public:
  explicit DeviceStatus(std::uint64_t ticks_per_second) : ticks_per_second_(ticks_per_second) {}
  ~DeviceStatus() { delete failure_.load(); }

  void report(const Error& error);

  // Another GPU is queueing behind a signal of this one, and so is lost with it if that signal is still pending.
  void add_dependant(DeviceStatus& waiter, SignalRef signal);

  Status check() const {
    const Error* failure = failure_.load(std::memory_order_acquire);
    return failure ? *failure : Status();
  }

  // A copy engine reports a copy that went wrong by making its signal negative, and a barrier waits for zero for ever.
  void watch_copy(SignalRef done);

  // check(), after a look at the copies. For those who have found work unfinished.
  Status poll();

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
