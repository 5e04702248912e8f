// The failed asserts of one device, until the program has been told.
//
// On an AMD GPU an assert traps and the device is lost, so every later call says so. A SPIR-V device lives on, and the
// program is told once. But the runtime also waits for its own ends, to free memory or to call a host function, and
// would use that one report up. So no wait returns it: the backend posts it here, and HIP's waiting calls collect it.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "runtime/device/queue.h"

namespace hfb {

// Safe from any thread.
class FailedAsserts {
 public:
  // Of several from one queue, the first is kept.
  void post(QueueId queue, const Error& error) {
    const std::lock_guard lock(mutex_);
    by_queue_.try_emplace(queue, error);
    has_had_any_ = true;
  }

  Status peek(QueueId queue) {
    const std::lock_guard lock(mutex_);
    const auto found = by_queue_.find(queue);
    return found == by_queue_.end() ? Status() : found->second;
  }

  Status collect(QueueId queue) {
    if (!has_had_any_) return {};
    const std::lock_guard lock(mutex_);
    const auto node = by_queue_.extract(queue);
    return node ? node.mapped() : Status();
  }

  // One stands for them all, those of destroyed queues included.
  Status collect_all() {
    if (!has_had_any_) return {};
    const std::lock_guard lock(mutex_);
    const auto all = std::exchange(by_queue_, {});
    return all.empty() ? Status() : all.begin()->second;
  }

 private:
  std::atomic<bool> has_had_any_ = false;
  std::mutex mutex_;
  std::map<QueueId, Error> by_queue_;
};

}  // namespace hfb
