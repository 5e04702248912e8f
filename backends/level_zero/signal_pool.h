// Level Zero events, which are slow to create and so are reused. They are called signals here, to tell them from the
// events of the device interface.
#pragma once

#include <deque>
#include <mutex>

#include "backends/level_zero/api.h"

namespace hfb::level_zero {

struct Signal {
  MaybeOwned<EventHandle> event;
  std::uint64_t* timestamp;  // in host memory that devices can write; only for Visibility::host

  ze_event_handle_t handle() const { return event.get(); }

  // Waiting for no time is a query. Unlike zeEventQueryStatus it agrees with wait() in Intel's capture mode.
  Result<bool> is_set() const;
  Status wait() const;
};

// When the last owner lets go, the signal is reset and reused. So whoever queues a command that sets it or waits for
// it must own it until that command has finished.
using SignalPtr = std::shared_ptr<const Signal>;

// Who sees a command's writes once its signal is set: the later commands of its list, or everyone. Intel's driver
// flushes the last-level cache for any scope at all, and again for each command that waits for such a signal.
enum class Visibility { list, host };

// Safe from any thread. It outlives its signals.
class SignalPool {
 public:
  SignalPool(ze_context_handle_t context, Visibility visibility) : context_(context), visibility_(visibility) {}

  Result<SignalPtr> take();

  // A signal that is set for good. Waiting for it has no effect but that of its scope.
  Result<ze_event_handle_t> always_set();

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
  std::mutex always_set_mutex_;
  SignalPtr always_set_;  // last, since it goes back to the pool
};

}  // namespace hfb::level_zero
