#include "runtime/hip/state/release.h"

#include <atomic>

namespace hfb::hip {
namespace {

constinit std::atomic<Release> current = Release::native;

}  // namespace

Release release() { return current.load(std::memory_order_relaxed); }

// Library constructors call this, and the loader runs those one at a time.
void announce_release(Release announced) {
  if (announced > release()) current = announced;
}

}  // namespace hfb::hip
