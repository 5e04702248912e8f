#include "runtime/core/stream.h"

#include "runtime/core/context.h"

namespace hfb::hip {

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

Status Stream::call_on_host(std::function<void(const Status&)> function) {
  // Calls must join the list in the order of their fences, or the first would wait for an event behind the second.
  const std::lock_guard lock(host_call_mutex_);
  HFB_TRY(std::shared_ptr<Event> after, record());
  return submit([&](Queue& queue) -> Status {
    HFB_TRY(std::unique_ptr<HostFence> fence, queue.hold());
    if (!host_calls_) host_calls_ = std::make_shared<HostCalls>();
    auto call = [kept = before_host_call_, function = std::move(function)](const Status& reached) {
      kept->note(reached);
      function(reached);
    };
    host_calls_->add({std::move(after), std::move(fence), std::move(call)});
    return {};
  });
}

Status Stream::synchronize() {
  if (context_.is_null_stream(*this)) HFB_CHECK(order());
  const std::uint64_t count = submitted_;
  if (completed_ >= count) return {};
  HFB_CHECK(queue_->synchronize());
  HFB_CHECK(before_host_call_->take());
  completed_ = count;
  return {};
}

Result<bool> Stream::is_idle() {
  if (context_.is_null_stream(*this)) {
    // They are asked, since a wait for them that was queued only now would not have completed yet.
    HFB_TRY(const bool others_are_idle, context_.blocking_streams_are_idle());
    if (!others_are_idle) return false;
  }
  const std::uint64_t count = submitted_;
  if (completed_ >= count) return true;
  HFB_TRY(const std::shared_ptr<Event> event, tail());
  HFB_TRY(const bool complete, event->is_complete());
  if (!complete) return false;
  HFB_CHECK(before_host_call_->take());
  completed_ = count;
  return true;
}

}  // namespace hfb::hip
