// Running totals for the process, reported through the C API.
#pragma once

#include <atomic>
#include <cstdint>

namespace hfb {

struct Counters {
  using Counter = std::atomic<std::uint64_t>;
  Counter register_calls;
  Counter fat_binaries_registered;
  Counter fat_binaries_unregistered;
  Counter modules_loaded;
  Counter modules_built;  // compiled from SPIR-V, as opposed to loaded ready-made or from a cache
  Counter bytes_mapped;
  Counter bytes_copied;
};

inline Counters& counters() {
  static constinit Counters totals;
  return totals;
}

}  // namespace hfb
