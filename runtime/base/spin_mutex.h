// A mutex for sections of a few instructions that are entered 100,000 times in a row.
#pragma once

#include <ext/atomicity.h>

#include <atomic>

namespace hfb {

// Taking it is one inlined exchange, or a plain store before there is a second thread, and leaving it is a plain store.
// A waiter yields and then sleeps, so a rare long section wastes no core. It throws if the holder has been killed.
class SpinMutex {
 public:
  void lock() {
    if (!try_lock()) wait_and_lock();
  }

  bool try_lock() {
    if (!__gnu_cxx::__is_single_threaded()) return !held_.exchange(true, std::memory_order_acquire);
    held_.store(true, std::memory_order_relaxed);
    return true;
  }

  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  void wait_and_lock();

  std::atomic<bool> held_ = false;
};

// One step of polling for something that another thread or a device will do. `tries` counts the steps so far.
void back_off(unsigned tries);

}  // namespace hfb
