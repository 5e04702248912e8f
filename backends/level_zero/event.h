// A point in a queue of a GPU.
#pragma once

#include <condition_variable>

#include "backends/common/assert_flag.h"
#include "backends/level_zero/device.h"
#include "runtime/device/queue.h"

namespace hfb::level_zero {

// It exists before its command does, if that is in a backlog.
class GpuEvent final : public Event {
 public:
  GpuEvent(Gpu& gpu, const AssertWatch& asserts) : gpu_(gpu), asserts_(asserts) {}

  // For an event of the program's.
  GpuEvent(Gpu& gpu, SignalPtr signal)
      : gpu_(gpu), asserts_(gpu.failed_asserts(), QueueId{}), signal_(std::move(signal)) {}

  const Context& context() const { return gpu_.context; }

  // One of these settles it, and releases the fences that it keeps.
  Status append_to(CommandChain& chain);
  void abandon(const Error& cause) { settle(cause); }

  bool is_settled();
  void keep_until_settled(std::unique_ptr<HostFence> fence);

  // Waits until it is settled.
  Result<SignalPtr> signal();

  // It leaves the printf output and the assert flags alone.
  Status wait_quietly();

  Result<bool> is_complete() override;
  Status wait() override;
  Result<std::chrono::nanoseconds> timestamp() override;
  Result<NativeEvent> native_handle() override;

 private:
  void settle(Result<SignalPtr> outcome);

  Gpu& gpu_;
  AssertWatch asserts_;
  std::mutex mutex_;  // for what follows
  std::condition_variable settled_;
  std::optional<Result<SignalPtr>> signal_;
  DeviceClock::HostTime appended_;
  std::vector<std::unique_ptr<HostFence>> fences_;
};

}  // namespace hfb::level_zero
