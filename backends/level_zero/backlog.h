// The commands of a queue that must wait for the host, kept from the driver until their turn.
//
// Intel's driver feeds all the lists of a GPU into one hardware queue, where a command that waits stops every later
// one, whichever list it is from. It also moves managed memory to the GPU when a command is appended, not when it runs,
// so a host function in between would take the memory away again. Hence nothing that we append ever waits for the host,
// or for a command that has not been appended.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>

#include "runtime/device/queue.h"

namespace hfb::level_zero {

// Safe from any thread. Steps run on the thread that releases the fence before them, with no lock held.
class Backlog : public std::enable_shared_from_this<Backlog> {
 public:
  struct Step {
    std::function<Status()> run;  // it must not wait; may be empty

    // May be empty. It is called even if `run` failed, or was left out because an earlier step had.
    std::function<void(const Status&)> then;
  };

  // If not, a command can go straight to the driver. It takes no lock.
  bool is_in_use() const { return in_use_.load(std::memory_order_acquire); }

  // Returns false, and drops the step, if nothing is waiting any more.
  //
  // There is no caller to tell when a step fails, and later work would miss its results. So from then on every step and
  // every call fails.
  Result<bool> offer(Step step);

  std::unique_ptr<HostFence> hold();

  // Waits until every step so far has run.
  Status wait();

 private:
  class Fence;

  struct Entry {
    Step step;
    bool is_held = false;
  };

  void release(Entry& entry);

  std::mutex mutex_;
  std::list<Entry> entries_;  // oldest first; one that is running is still here
  bool is_draining_ = false;
  Status failure_;
  std::atomic<bool> in_use_ = false;
};

}  // namespace hfb::level_zero
