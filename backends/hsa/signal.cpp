#include "backends/hsa/signal.h"

namespace hfb::hsa {
namespace {

// The kernel gives a process 4096 interrupt events. Signals beyond those can only be polled.
constexpr std::size_t kMaxIdleSignals = 256;

}  // namespace

Result<Signal> create_signal(hsa_signal_value_t value) {
  Signal signal;
  HFB_CHECK(check(api().signal_create(value, 0, nullptr, signal.out()), "create a signal"));
  return signal;
}

Result<SignalRef> SignalPool::take_pending() {
  auto signal = std::make_unique<Signal>();
  {
    const std::lock_guard lock(mutex_);
    idle_.reserve(kMaxIdleSignals);  // so that giving a signal back cannot fail
    if (!idle_.empty()) {
      *signal = std::move(idle_.back());
      idle_.pop_back();
    }
  }
  if (signal->get().handle) {
    api().signal_store_relaxed(signal->get(), 1);
  } else {
    HFB_TRY(*signal, create_signal(1));
  }
  return SignalRef(signal.release(), [this](Signal* used) {
    const std::unique_ptr<Signal> owner(used);
    const std::lock_guard lock(mutex_);
    if (idle_.size() < kMaxIdleSignals) idle_.push_back(std::move(*used));
  });
}

}  // namespace hfb::hsa
