// Runs one stream's host functions, in order.
#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include "runtime/device/queue.h"

namespace hfb::hip {

struct HostCall {
  std::shared_ptr<Event> after;
  std::unique_ptr<HostFence> fence;             // holds the stream until the function has returned
  std::function<void(const Status&)> function;  // told whether the work before it succeeded
};

// Its thread exists only while there are calls, and is never joined, so it cannot hold up an exit. Safe from any
// thread.
class HostCalls : public std::enable_shared_from_this<HostCalls> {
 public:
  void add(HostCall call);

 private:
  void run();

  std::mutex mutex_;
  std::deque<HostCall> calls_;
  bool running_ = false;
};

}  // namespace hfb::hip
