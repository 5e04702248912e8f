// Completion signals.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "backends/hsa/api.h"

namespace hfb::hsa {

// 1 while its work is pending, and 0 or less once that is done.
using Signal = Owned<hsa_signal_t, &Api::signal_destroy>;
Result<Signal> create_signal(hsa_signal_value_t value);

inline bool is_done(const Signal& signal) { return api().signal_load_scacquire(signal.get()) < 1; }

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
  std::mutex mutex_;
  std::vector<Signal> idle_;
};

}  // namespace hfb::hsa
