#include "backends/common/assert_flag.h"

#include <algorithm>

namespace hfb::spirv {

void AssertWatch::add(std::shared_ptr<AssertFlag> flag) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::find(flags_, flag) == flags_.end()) flags_.push_back(std::move(flag));
}

AssertWatch::Flags AssertWatch::copy() const {
  const std::lock_guard lock(mutex_);
  return flags_;
}

AssertWatch::Flags AssertWatch::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(flags_, {});
}

Status AssertWatch::conclude(const Flags& flags, Status waited) {
  bool failed = false;
  for (const auto& flag : flags) {
    const Result<bool> set = waited ? flag->take_assert_flag() : Result<bool>(waited.error());
    if (set) {
      failed |= *set;
    } else {
      waited = set.error();
      add(flag);
    }
  }
  if (failed) return fail(Errc::kernel_aborted, "an assertion failed in a kernel");
  return waited;
}

}  // namespace hfb::spirv
