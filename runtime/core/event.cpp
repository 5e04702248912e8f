#include "runtime/core/event.h"

namespace hfb::hip {

Status EventSlot::Recording::synchronize() const {
  if (!event) return {};
  HFB_CHECK(event->wait());
  return device->failed_asserts().collect(queue);
}

Result<bool> EventSlot::Recording::query() const {
  if (!event) return true;
  HFB_TRY(const bool complete, poll(*event));
  if (complete) HFB_CHECK(device->failed_asserts().collect(queue));
  return complete;
}

Status EventSlot::Recording::hold_up(Stream& stream) const {
  if (!event) return {};
  if (!is_foreign) return stream.wait_for(event);
  HFB_TRY(const bool complete, event->is_complete());
  if (complete) return {};
  // If the other process fails, the stream goes on, and the next wait for it says why its results are wrong.
  const auto watch = [awaited = event, &waiter = stream.context().device(), id = stream.id()](const Status& reached) {
    if (const Status waited = reached ? awaited->wait() : Status(); !waited)
      waiter.failed_asserts().post(id, waited.error());
  };
  return stream.call_on_host(watch, Stream::Failures::fatal);
}

EventSlot::Recording EventSlot::get() {
  const std::lock_guard lock(mutex_);
  const SharedEvent::Turn turn = shared ? shared->latest() : latest_turn_;
  return turn == latest_turn_ ? latest_ : Recording{shared->event_for(turn), &device, {}, true};
}

Result<bool> EventSlot::query() {
  const Recording recording = get();
  HFB_TRY(const bool is_complete, recording.query());
  // Another process can record a shared one again, and the program can reuse an event of its own, which has no queue.
  if (!is_complete || shared || recording.queue == QueueId{}) return is_complete;
  const std::lock_guard lock(mutex_);
  if (latest_.event == recording.event) is_known_complete_.store(true, std::memory_order_release);
  return true;
}

Status EventSlot::record(Stream& stream) {
  SharedEvent::Turn turn{};
  if (shared) {
    HFB_TRY(turn, shared->record(stream));
  }
  HFB_TRY(std::shared_ptr<Event> event, stream.record());
  Recording recording{std::move(event), &stream.context().device(), stream.id()};
  const std::lock_guard lock(mutex_);
  std::swap(latest_, recording);
  latest_turn_ = turn;
  is_known_complete_.store(false, std::memory_order_release);
  return {};
}

}  // namespace hfb::hip
