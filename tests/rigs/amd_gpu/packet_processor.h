// The thread that plays every GPU. It gives each queue a short turn, so none can starve another.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "tests/rigs/amd_gpu/engine.h"

namespace hfb::sim {

// Thread-safe. It owns the queues, and the thread starts with the first.
class PacketProcessor {
 public:
  Engine& add(std::unique_ptr<Engine> queue);
  void set_paused(Engine& queue, bool paused);
  // Abandons whatever the queue was running.
  void remove(Engine& queue);
  void shut_down();

  // Ringing a doorbell is a plain store, which cannot wake the thread. This can, and is cheap if it is awake.
  void nudge();

 private:
  std::unique_lock<std::mutex> lock_between_turns();
  void run();
  // True if nudged.
  bool sleep(u64 nanoseconds);

  std::mutex mutex_;
  std::atomic<u32> lock_requests_{0};
  std::vector<std::unique_ptr<Engine>> queues_;
  std::thread thread_;
  std::atomic<bool> quit_{false};

  std::mutex sleep_mutex_;
  std::condition_variable wake_;
  std::atomic<bool> asleep_{false};
};

}  // namespace hfb::sim
