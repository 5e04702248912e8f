#include "backends/level_zero/device_clock.h"

#include <algorithm>
#include <cmath>

namespace hfb::level_zero {

std::chrono::nanoseconds DeviceClock::convert(std::uint64_t ticks, HostTime near) {
  using Seconds = std::chrono::duration<double>;
  const std::lock_guard lock(mutex_);
  if (!origin_) origin_ = {ticks, near};
  // The difference modulo one turn, as the signed number that is closest to zero.
  const std::uint32_t bits = std::clamp(valid_bits_, 1U, 64U);
  const std::int64_t difference = static_cast<std::int64_t>((ticks - origin_->ticks) << (64 - bits)) >> (64 - bits);
  const Seconds measured(static_cast<double>(difference) / ticks_per_second_);
  const Seconds turn(std::ldexp(1.0, static_cast<int>(bits)) / ticks_per_second_);
  const double turns = std::round((near - origin_->near - measured) / turn);
  return std::chrono::round<std::chrono::nanoseconds>(measured + turns * turn);
}

}  // namespace hfb::level_zero
