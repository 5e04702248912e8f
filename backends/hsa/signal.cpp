#include "backends/hsa/signal.h"
#include <algorithm>

namespace hfb::hsa {
namespace {

constexpr std::uint64_t kPollsPerSecond = 20;

}  // namespace

Result<Signal> create_signal(hsa_signal_value_t value) {
  Signal signal;
  HFB_CHECK(check(api().signal_create(value, 0, nullptr, signal.out()), "create a signal"));
  return signal;
}

Result<SignalRef> SignalPool::take_pending() {
  HFB_TRY(SignalRef signal, signals_.take([]() -> Result<std::unique_ptr<Signal>> {
    HFB_TRY(Signal made, create_signal(1));
    return std::make_unique<Signal>(std::move(made));
  }));
  api().signal_store_relaxed(signal->get(), 1);
  return signal;
}

void DeviceStatus::report(const Error& error) {
  auto failure =
      std::make_unique<const Error>(fail(error.code, error.message, "\n  The device is lost to this process."));
  const Error* none = nullptr;
  if (!failure_.compare_exchange_strong(none, failure.get())) return;
  std::ignore = failure.release();

  std::unique_lock lock(mutex_);
  const auto dependants = std::move(dependants_);
  lock.unlock();
  for (const auto& [waiter, signal] : dependants) {
    if (!is_done(*signal)) waiter->report(fail(error.code, "a stream waits for another device, where ", error.message));
  }
}

void DeviceStatus::add_dependant(DeviceStatus& waiter, SignalRef signal) {
  const std::lock_guard lock(mutex_);
  std::erase_if(dependants_, [](const auto& dependant) { return is_done(*dependant.second); });
  dependants_.emplace_back(&waiter, std::move(signal));
}

void DeviceStatus::watch_copy(SignalRef done) {
  const std::lock_guard lock(mutex_);
  while (!copies_.empty() && has_succeeded(*copies_.front())) copies_.pop_front();
  copies_.push_back(std::move(done));
}

Status DeviceStatus::poll() {
  const auto has_failed = [](const SignalRef& done) { return api().signal_load_scacquire(done->get()) < 0; };
  std::unique_lock lock(mutex_);
  const bool failed = std::ranges::any_of(copies_, has_failed);
  lock.unlock();
  if (failed) report(fail(Errc::driver, "a copy engine could not finish a copy"));
  return check();
}

Status DeviceStatus::wait(const Signal& signal) {
  for (bool is_slow = false; !is_done(signal); is_slow = true) {
    HFB_CHECK(is_slow ? poll() : check());
    api().signal_wait_scacquire(signal.get(), HSA_SIGNAL_CONDITION_LT, 1, ticks_per_second_ / kPollsPerSecond,
                                HSA_WAIT_STATE_BLOCKED);
  }
  note_host_saw_completion();
  return has_succeeded(signal) ? check() : poll();
}

}  // namespace hfb::hsa
