#include "runtime/core/stream.h"

#include <deque>
#include <thread>

#include "runtime/base/os/lifecycle.h"
#include "runtime/core/context.h"

namespace hfb::hip {

// Runs one stream's host functions, in order. Its thread exists only while there are calls, and is never joined, so it
// cannot hold up an exit. Safe from any thread.
class HostCalls : public std::enable_shared_from_this<HostCalls> {
 public:
  struct Call {
    std::shared_ptr<Event> after;
    std::unique_ptr<HostFence> fence;  // holds the stream until the function has returned
    Stream::HostFunction function;
    bool hears_of_asserts;
  };

  HostCalls(Device& device, QueueId queue) : device_(device), queue_(queue) {}

  void add(Call call) {
    const std::lock_guard lock(mutex_);
    // The thread comes first: if it cannot start, the call is dropped and its fence opens.
    if (!running_) std::thread(&HostCalls::run, shared_from_this()).detach();
    running_ = true;
    calls_.push_back(std::move(call));
  }

 private:
  void run();

  Device& device_;
  QueueId queue_;
  std::mutex mutex_;
  std::deque<Call> calls_;
  bool running_ = false;
};

void HostCalls::run() {
  for (;;) {
    std::unique_lock lock(mutex_);
    running_ = !calls_.empty();
    if (!running_) return;
    auto call = std::make_unique<Call>(std::move(calls_.front()));
    calls_.pop_front();
    lock.unlock();

    const Status waited = call->after->wait();
    // With the driver, the function's data may be gone as well.
    if (process_stage() != Stage::driver_gone) {
      call->function(waited && call->hears_of_asserts ? device_.failed_asserts().peek(queue_) : waited);
    }

    // The moment that the fence opens, the program may exit, while this thread is still inside the driver.
    const auto delay = delay_driver_shutdown();
    if (process_stage() == Stage::driver_gone) {
      std::ignore = call.release();
      return;
    }
    call.reset();
  }
}

Result<bool> poll(Event& event) {
  HFB_TRY(const bool complete, event.is_complete());
  if (complete) HFB_CHECK(event.wait());
  return complete;
}

Status Stream::order() { return is_blocking() ? context_.order(*this) : Status(); }

void Stream::join_sets() { context_.note_work(*this); }

Result<std::shared_ptr<Event>> Stream::tail() {
  const std::uint64_t count = submitted_;
  {
    const std::lock_guard lock(mutex_);
    if (tail_ && tail_covers_ >= count) return tail_;
  }
  HFB_TRY(const std::shared_ptr<Event> event, queue_->record());
  const std::lock_guard lock(mutex_);
  tail_covers_ = count;
  return tail_ = event;
}

Result<std::shared_ptr<Event>> Stream::record() {
  HFB_CHECK(order());
  const std::uint64_t before = submitted_;
  HFB_TRY(const std::shared_ptr<Event> event, queue_->record());
  // If another thread got a command in meanwhile, there is no telling on which side of the event it lies.
  const bool alone = count_command() == before + 1;
  const std::lock_guard lock(mutex_);
  tail_covers_ = alone ? before + 1 : before;
  return tail_ = event;
}

Status Stream::follow(Stream& other, std::atomic<std::uint64_t>& seen) {
  if (!other.has_work_beyond(seen)) return {};
  const std::uint64_t count = other.submitted_;
  HFB_TRY(const std::shared_ptr<Event> event, other.tail());
  HFB_CHECK(queue_->wait_for(event));
  count_command();
  seen = count;
  return {};
}

Status Stream::call_on_host(HostFunction function, Failures told) {
  // Calls must join the list in the order of their fences, or the first would wait for an event behind the second.
  const std::lock_guard lock(host_call_mutex_);
  HFB_TRY(std::shared_ptr<Event> after, record());
  return submit([&](Queue& queue) -> Status {
    HFB_TRY(std::unique_ptr<HostFence> fence, queue.hold());
    if (!host_calls_) host_calls_ = std::make_shared<HostCalls>(context_.device(), id());
    host_calls_->add({std::move(after), std::move(fence), std::move(function), told == Failures::all});
    return {};
  });
}

Result<NativeQueue> Stream::share() {
  HFB_CHECK(order());
  is_shared_ = true;
  return queue_->share();
}

Status Stream::synchronize() {
  if (is_shared_) count_command();  // for those that the program may have added
  if (context_.is_null_stream(*this)) HFB_CHECK(order());
  HFB_CHECK(wait());
  return context_.device().failed_asserts().collect(id());
}

Result<bool> Stream::query() {
  if (context_.is_null_stream(*this)) {
    // They are asked, since a wait for them that was queued only now would not have completed yet.
    HFB_TRY(const bool others_are_idle, context_.blocking_streams_are_idle());
    if (!others_are_idle) return false;
  }
  HFB_TRY(const bool idle, is_idle());
  if (idle) HFB_CHECK(context_.device().failed_asserts().collect(id()));
  return idle;
}

Status Stream::wait() {
  const std::uint64_t count = submitted_;
  if (completed_ >= count) return {};
  HFB_CHECK(queue_->synchronize());
  completed_ = count;
  return {};
}

Result<bool> Stream::is_idle() {
  const std::uint64_t count = submitted_;
  if (completed_ >= count) return true;
  HFB_TRY(const std::shared_ptr<Event> event, tail());
  HFB_TRY(const bool complete, poll(*event));
  if (complete) completed_ = count;
  return complete;
}

}  // namespace hfb::hip
