#include <atomic>

#include "runtime/base/attempt.h"
#include "runtime/base/log.h"
#include "runtime/forward/displaced_runtime.h"
#include "runtime/forward/loaded_modules.h"

namespace hfb::forward {
namespace {

// Its symbols have the same names and versions as ours, so the loader may give it calls that were meant for us.
void warn_of_old_soname() {
  for (const LoadedLibrary& library : loaded_libraries("hip_fatbin.so.0")) {
    log(LogLevel::error, "warning: ", printable(library.path),
        " is loaded beside libhip_fatbin.so.1\n"
        "  Each HIP call goes to whichever comes first. The two share no kernel, memory or stream, and number\n"
        "  hipMemoryType differently. Rebuild what is linked to the older one.");
  }
}

// For a program that is linked to both. The other may then take every HIP call, and no other code of ours would run.
[[gnu::constructor]] void look_on_loading() {
  warn_of_amds_runtime();
  attempt("a look at the loaded libraries", warn_of_old_soname);
}

}  // namespace

void warn_of_amds_runtime() noexcept {
  static constinit std::atomic_flag has_spoken;
  attempt("a look at the loaded libraries", [] {
    for (const LoadedLibrary& library : loaded_libraries("amdhip64")) {
      // Our own libamdhip64 is only a name for the core.
      if (library.needs_core || has_spoken.test_and_set()) continue;
      log(LogLevel::error, "warning: AMD's ", printable(library.path),
          " is loaded beside libhip_fatbin, which replaces it\n"
          "  Each HIP call goes to whichever comes first, and the two share no kernel, memory or stream.\n"
          "  To keep AMD's runtime, use libhip_fatbin_forward instead. To replace it, use hip-fatbin run.");
    }
  });
}

}  // namespace hfb::forward
