#include "runtime/hip/state/release.h"

#include <atomic>

namespace hfb::hip {
namespace {

constinit std::atomic<Release> release_in_use = Release::native;

}  // namespace

Release release() { return release_in_use.load(std::memory_order_relaxed); }

// Library constructors call this, and the loader runs those one at a time.
void announce_release(Release announced) {
  if (announced > release()) release_in_use = announced;
}

}  // namespace hfb::hip
