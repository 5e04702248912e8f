#include "runtime/base/spin_mutex.h"

#include <stdexcept>
#include <thread>

#include "runtime/base/os/lifecycle.h"

namespace hfb {

void back_off(unsigned tries) {
  constexpr unsigned kSpins = 64;
  constexpr unsigned kYields = 256;
  if (tries < kSpins) return;
  if (tries < kSpins + kYields) return std::this_thread::yield();
  std::this_thread::sleep_for(std::chrono::microseconds(50));
}

void SpinMutex::wait_and_lock() {
  if (other_threads_were_killed()) throw std::runtime_error("the process is exiting, and a dead thread holds a lock");
  unsigned tries = 0;
  while (held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire)) back_off(tries++);
}

}  // namespace hfb
