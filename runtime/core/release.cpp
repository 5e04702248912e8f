#include "runtime/core/release.h"

#include <algorithm>
#include <atomic>

#include "hip/hip_version.h"
#include "runtime/base/attempt.h"
#include "runtime/base/log.h"
#include "runtime/core/drop_in_hooks.h"
#include "runtime/device/platform.h"

namespace hfb::hip {

int reported_version() {
  switch (release()) {
    case Release::v5: return 50'200'000;
    case Release::v6: return 60'400'000;
    default: return HIP_VERSION;
  }
}

}  // namespace hfb::hip

// Library constructors call this, and the loader runs those one at a time.
void __hfb_announce_release(int major) {
  using namespace hfb;
  using namespace hfb::hip;
  const Release announced = static_cast<Release>(major);
  const Release older = std::min(announced, release());
  release_in_use = std::max(announced, release());
  // Such a program expects an AMD GPU or none.
  set_default_backend("hsa");
  if (older != Release::v5 || release() == Release::v5) return;
  attempt(__func__, [] {
    log(LogLevel::error, "warning: libamdhip64.so.5 and .so.", static_cast<int>(release()), " are both loaded\n",
        "  They number hipMemoryType differently under one symbol, so the users of one may be given the other's.");
  });
}
