// A HIP stream: a backend's queue, and the bookkeeping that lets idle streams cost nothing.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "hip/hip_runtime_api.h"
#include "runtime/base/spin_mutex.h"
#include "runtime/core/stream_set.h"
#include "runtime/device/queue.h"

namespace hfb::hip {

class Context;
class HostCalls;

// Whether a handle names the current device's null stream.
inline bool names_null_stream(hipStream_t handle) { return handle == nullptr || handle == hipStreamLegacy; }

// Whether the event is complete. If so, all that its wait() does has been done.
Result<bool> poll(Event& event);

// Safe from any thread.
class Stream {
 public:
  Stream(Context& context, std::unique_ptr<Queue> queue, unsigned flags, Priority priority)
      : context_(context), queue_(std::move(queue)), flags_(flags), priority_(priority) {}

  Context& context() const { return context_; }
  QueueId id() const { return queue_->id(); }
  unsigned flags() const { return flags_; }
  Priority priority() const { return priority_; }

  // Whether it and the null stream wait for each other.
  bool is_blocking() const { return !(flags_ & hipStreamNonBlocking); }

  // `command` takes the queue and returns a Status.
  Status submit(auto&& command) {
    HFB_CHECK(order());
    Status status = command(*queue_);
    count_command();
    return status;
  }

  Result<std::shared_ptr<Event>> record();

  // Later commands wait for the event.
  Status wait_for(const std::shared_ptr<Event>& event) {
    return submit([&](Queue& queue) { return queue.wait_for(event); });
  }

  // Later commands wait until `function` has returned. It is told whether the work before it succeeded.
  using HostFunction = std::function<void(const Status&)>;
  enum class Failures { all, fatal };  // a failed assert on SPIR-V is not fatal: later commands still run
  Status call_on_host(HostFunction function, Failures told = Failures::all);

  // For the program. They report a failed assert, and for the null stream they cover the blocking streams too.
  Status synchronize();
  Result<bool> query();

  // The driver's queue, to which the program may add commands. Events and synchronize() then cover those too.
  Result<NativeQueue> share();

  // For the runtime's own ends. They cover this stream's commands alone, and leave a failed assert with the device.
  Status wait();
  Result<bool> is_idle();

  // Makes the next command here wait for all that `other` holds now. `seen` is how much of it has been waited for.
  Status follow(Stream& other, std::atomic<std::uint64_t>& seen);
  bool has_work_beyond(std::uint64_t seen) const { return submitted_ > std::max(seen, completed_.load()); }

  // For a blocking stream: how many of its commands the null stream has waited for, and the reverse.
  std::atomic<std::uint64_t> seen_by_null_stream = 0;
  std::atomic<std::uint64_t> seen_of_null_stream = 0;

  // The compute units that it is kept to, or empty. Set once, before the stream is shared.
  std::vector<bool> mask;

  // Whether its queue is the program's, which may destroy that right after the stream. Set as `mask` is.
  bool borrows_queue = false;

  // Whether Captures has it. Only that class writes this.
  std::atomic<bool> is_captured = false;

  // Its places in the context's sets.
  StreamSet::Seat busy_seat;
  StreamSet::Seat unseen_seat;

  // An event after all the commands so far. It is recorded only if the last one will not do.
  Result<std::shared_ptr<Event>> tail();

  // Makes the next command wait for the streams that it must follow.
  Status order();

 private:
  // Returns the new count.
  std::uint64_t count_command() {
    const std::uint64_t count = ++submitted_;
    if (!busy_seat.is_member || !unseen_seat.is_member) join_sets();
    return count;
  }
  void join_sets();

  Context& context_;
  const std::unique_ptr<Queue> queue_;
  const unsigned flags_;
  const Priority priority_;

  // A command is counted after the queue has it, so whatever is queued after reading a count covers that count.
  std::atomic<std::uint64_t> submitted_ = 0;
  std::atomic<std::uint64_t> completed_ = 0;
  std::atomic<bool> is_shared_ = false;

  SpinMutex mutex_;
  std::shared_ptr<Event> tail_;
  std::uint64_t tail_covers_ = 0;

  std::mutex host_call_mutex_;
  std::shared_ptr<HostCalls> host_calls_;
};

}  // namespace hfb::hip
