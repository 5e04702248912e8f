// A GPU's timer, which has so few bits that it wraps within minutes or hours.
#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>

namespace hfb::level_zero {

// Safe from any thread.
class DeviceClock {
 public:
  using HostTime = std::chrono::steady_clock::time_point;

  DeviceClock(std::uint64_t ticks_per_second, std::uint32_t valid_bits)
      : ticks_per_second_(static_cast<double>(ticks_per_second)), valid_bits_(valid_bits) {}

  // The time of a reading, counted from the first that was converted. `near` tells how often the timer has wrapped, so
  // it must be within half a turn of when the reading was taken.
  std::chrono::nanoseconds convert(std::uint64_t ticks, HostTime near);

 private:
  struct Reading {
    std::uint64_t ticks;
    HostTime near;
  };

  double ticks_per_second_;
  std::uint32_t valid_bits_;
  std::mutex mutex_;
  std::optional<Reading> origin_;
};

}  // namespace hfb::level_zero
