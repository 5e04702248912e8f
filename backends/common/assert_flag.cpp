#include "backends/common/assert_flag.h"

#include <algorithm>

namespace hfb {

AssertWatch::AssertWatch(const AssertWatch& other) : failures_(other.failures_), queue_(other.queue_) {
  const std::lock_guard lock(other.mutex_);
  flags_ = other.flags_;
}

void AssertWatch::add(std::shared_ptr<AssertFlag> flag) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::find(flags_, flag) == flags_.end()) flags_.push_back(std::move(flag));
}

AssertWatch::Flags AssertWatch::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(flags_, {});
}

Status AssertWatch::conclude(const Flags& flags, Status waited) {
  for (const auto& flag : flags) {
    const Result<bool> set = waited ? flag->take_assert_flag() : Result<bool>(waited.error());
    if (!set) {
      waited = set.error();
      add(flag);
    } else if (*set) {
      failures_.post(queue_, fail(Errc::kernel_aborted, flag->failure()));
    }
  }
  return waited;
}

}  // namespace hfb
