// Level Zero events, which are slow to create and so are reused. They are called signals here, to tell them from the
// events of the device interface.
#pragma once

#include <deque>
#include <mutex>

#include "backends/level_zero/api.h"

namespace hfb::level_zero {

class SignalPool;

struct Signal {
  SignalPool& pool;
  EventHandle event;
  std::uint64_t* timestamp;  // in host memory that devices can write; only for Visibility::host

  ze_event_handle_t handle() const { return event.get(); }

  // Waiting for no time is a query. Unlike zeEventQueryStatus it agrees with wait() in Intel's capture mode.
  Result<bool> is_set() const;
  Status wait() const;
};

// When the last owner lets go, the signal is reset and reused. So whoever queues a command that sets it or waits for
// it must own it until that command has finished.
using SignalPtr = std::shared_ptr<const Signal>;

// Who sees a command's writes once its signal is set. Showing them to the host flushes the device's caches.
enum class Visibility { device, host };

// Safe from any thread. It outlives its signals.
class SignalPool {
 public:
  SignalPool(ze_context_handle_t context, Visibility visibility) : context_(context), visibility_(visibility) {}
  ~SignalPool() { not_set_.clear(); }

  Result<SignalPtr> take();

  // Sets a signal from the host. If the driver refuses, commands stay blocked behind it, so every wait for a signal of
  // this pool tries again, and fails for as long as that does.
  void set(SignalPtr signal);
  Status retry_setting();

 private:
  struct Block {
    EventPoolHandle pool;
    MemoryHandle timestamps;
    std::uint32_t used = 0;
  };

  Status add_block();
  Status add_signal();
  void give_back(const Signal* signal);

  ze_context_handle_t context_;
  Visibility visibility_;
  std::mutex mutex_;
  std::vector<Block> blocks_;
  std::deque<Signal> signals_;  // after the blocks, so that it is destroyed first
  std::vector<const Signal*> free_;
  std::vector<const Signal*> not_reset_;
  std::vector<SignalPtr> not_set_;
};

}  // namespace hfb::level_zero
