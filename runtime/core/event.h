// A HIP event: the latest point in a stream at which it was recorded.
#pragma once

#include "runtime/base/spin_mutex.h"
#include "runtime/core/context.h"
#include "runtime/core/sharing/shared_event.h"

namespace hfb::hip {

// A hipEvent_t. Each recording replaces the one before. Safe from any thread.
class EventSlot {
 public:
  // It may outlive its stream.
  struct Recording {
    std::shared_ptr<Event> event;  // null before the first, which counts as complete
    Device* device = nullptr;
    QueueId queue{};
    bool is_foreign = false;  // another process made it, so no queue of ours knows the event

    // As with a Stream, these report a failed assert.
    Status synchronize() const;
    Result<bool> query() const;

    // Makes the stream's later commands wait for it.
    Status hold_up(Stream& stream) const;
  };

  EventSlot(Device& device, unsigned flags, std::shared_ptr<SharedEvent> shared = nullptr)
      : device(device), flags(flags), shared(std::move(shared)) {}

  // One that stands for an event of the program's until it is recorded.
  EventSlot(Device& device, std::shared_ptr<Event> adopted)
      : device(device), flags(hipEventDisableTiming), latest_{std::move(adopted), &device} {}

  Recording get();
  Status record(Stream& stream);

  // Recording::query() for the latest, whose answer is remembered once it is yes.
  Result<bool> query();
  bool is_known_complete() const { return is_known_complete_; }

  Device& device;
  const unsigned flags;
  const std::shared_ptr<SharedEvent> shared;  // null unless other processes can have it

 private:
  SpinMutex mutex_;
  Recording latest_;
  SharedEvent::Turn latest_turn_{};
  std::atomic<bool> is_known_complete_ = false;
};

}  // namespace hfb::hip
