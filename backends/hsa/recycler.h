// Keeps things that are costly to make for their next use.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/base/result.h"
#include "runtime/base/spin_mutex.h"

namespace hfb::hsa {

// Safe from any thread, and outlives what it hands out.
template <class T, std::size_t most_idle>
class Recycler {
 public:
  // An idle one, or else the Result<std::unique_ptr<T>> of `make`. It comes back when its last owner lets go.
  Result<std::shared_ptr<T>> take(const auto& make) {
    std::unique_ptr<T> item = take_idle();
    if (!item) {
      HFB_TRY(item, make());
    }
    ++in_use_;
    return std::shared_ptr<T>(item.release(), [this](T* used) {
      std::unique_ptr<T> owner(used);
      --in_use_;
      const std::lock_guard lock(mutex_);
      if (idle_.size() < most_idle) idle_.push_back(std::move(owner));
    });
  }

  std::size_t in_use() const { return in_use_; }

 private:
  std::unique_ptr<T> take_idle() {
    const std::lock_guard lock(mutex_);
    idle_.reserve(most_idle);  // so that giving one back cannot fail
    if (idle_.empty()) return nullptr;
    std::unique_ptr<T> item = std::move(idle_.back());
    idle_.pop_back();
    return item;
  }

  std::atomic<std::size_t> in_use_ = 0;
  SpinMutex mutex_;
  std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace hfb::hsa
