// Which HIP release the process was built against. Some behaviour changed while AMD's symbol versions did not.
#pragma once

#include <atomic>

namespace hfb::hip {

// The first two behave as 7 does, and yield to any that names its release.
enum class Release {
  none = -1,    // no libamdhip64 of ours is loaded
  unnamed = 0,  // the one with no version
  v5 = 5,
  v6 = 6,
  v7 = 7,
};

// The newest that any loaded libamdhip64 has announced.
inline constinit std::atomic<Release> release_in_use = Release::none;
inline Release release() { return release_in_use.load(std::memory_order_relaxed); }

inline bool is_before_7() { return release() == Release::v5 || release() == Release::v6; }

// Before 7.0 every call overwrites the last error, with success too.
inline bool success_clears_error() { return is_before_7(); }

// The newest version whose calls that library exports, as major * 10^7 + minor * 10^5.
int reported_version();

}  // namespace hfb::hip
