// Which HIP release the program was built against. Some behaviour changed while symbol versions did not.
#pragma once

namespace hfb::hip {

enum class Release {
  native = 0,  // linked to libhip_fatbin itself: the layouts of 5, as in our headers, with the sticky errors of 7
  v5 = 5,
  v6 = 6,
  v7 = 7,
};

// The newest that any loaded libamdhip64 has announced.
Release release();
void announce_release(Release announced);

// Before 7.0 every call overwrites the last error, with success too.
inline bool success_clears_error() { return release() == Release::v5 || release() == Release::v6; }

inline bool has_release_6_layouts() { return release() >= Release::v6; }

}  // namespace hfb::hip
