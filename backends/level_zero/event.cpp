#include "backends/level_zero/event.h"

namespace hfb::level_zero {

Status GpuEvent::append_to(CommandChain& chain) {
  HFB_TRY(SignalPtr signal, chain.append({Visibility::host}, [](const Link& link) {
    return HFB_ZE(zeCommandListAppendWriteGlobalTimestamp, link.list, link.timestamp, link.signal, link.wait_count,
                  link.waits);
  }));
  settle(std::move(signal));
  return {};
}

void GpuEvent::settle(Result<SignalPtr> outcome) {
  std::vector<std::unique_ptr<HostFence>> fences;  // destroyed after the lock is released
  const std::lock_guard lock(mutex_);
  signal_ = std::move(outcome);
  appended_ = std::chrono::steady_clock::now();
  fences.swap(fences_);
  settled_.notify_all();
}

bool GpuEvent::is_settled() {
  const std::lock_guard lock(mutex_);
  return signal_.has_value();
}

void GpuEvent::keep_until_settled(std::unique_ptr<HostFence> fence) {
  const std::lock_guard lock(mutex_);
  if (!signal_) fences_.push_back(std::move(fence));
}

Result<SignalPtr> GpuEvent::signal() {
  std::unique_lock lock(mutex_);
  settled_.wait(lock, [&] { return signal_.has_value(); });
  return *signal_;
}

Status GpuEvent::wait_quietly() {
  HFB_TRY(const SignalPtr awaited, signal());
  return awaited->wait();
}

Result<bool> GpuEvent::is_complete() {
  if (!is_settled()) return false;
  HFB_TRY(const SignalPtr awaited, signal());
  return awaited->is_set();
}

Status GpuEvent::wait() {
  HFB_CHECK(wait_quietly());
  return asserts_.conclude(asserts_.take(), gpu_.context.output.flush());
}

Result<std::chrono::nanoseconds> GpuEvent::timestamp() {
  HFB_TRY(const SignalPtr reached, signal());
  return gpu_.clock.convert(*reached->timestamp, appended_);
}

Result<NativeEvent> GpuEvent::native_handle() {
  HFB_TRY(const SignalPtr appended, signal());
  return NativeEvent{address_of(appended->handle())};
}

Result<std::shared_ptr<Event>> Gpu::adopt_event(NativeEvent event, Ownership ownership) {
  const Signal theirs{adopt<EventHandle>(reinterpret_cast<ze_event_handle_t>(event), ownership), nullptr};
  return std::make_shared<GpuEvent>(*this, std::make_shared<const Signal>(theirs));
}

}  // namespace hfb::level_zero
