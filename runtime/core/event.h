// A HIP event: the latest point in a stream at which it was recorded.
#pragma once

#include "runtime/core/context.h"

namespace hfb::hip {

// A hipEvent_t. Each recording replaces the one before. Safe from any thread.
class EventSlot {
 public:
  // It may outlive its stream.
  struct Recording {
    std::shared_ptr<Event> event;  // null before the first, which counts as complete
    Device* device = nullptr;
    QueueId queue{};

    // As with a Stream, these report a failed assert.
    Status synchronize() const {
      if (!event) return {};
      HFB_CHECK(event->wait());
      return device->failed_asserts().collect(queue);
    }

    Result<bool> query() const {
      if (!event) return true;
      HFB_TRY(const bool complete, poll(*event));
      if (complete) HFB_CHECK(device->failed_asserts().collect(queue));
      return complete;
    }
  };

  EventSlot(const Device& device, unsigned flags) : device(device), flags(flags) {}

  Recording get() {
    const std::lock_guard lock(mutex_);
    return latest_;
  }

  Status record(Stream& stream) {
    HFB_TRY(std::shared_ptr<Event> event, stream.record());
    Recording recording{std::move(event), &stream.context().device(), stream.id()};
    const std::lock_guard lock(mutex_);
    std::swap(latest_, recording);
    return {};
  }

  const Device& device;
  const unsigned flags;

 private:
  std::mutex mutex_;
  Recording latest_;
};

}  // namespace hfb::hip
