// Preloaded into a program. When that begins to exit, this writes to $USAGE_FILE what it has used since its exec.
#include <cstdlib>
#include <fstream>

#include "bench/usage.h"

namespace {

// The main thread's objects are destroyed ahead of every exit handler.
struct Reporter {
  ~Reporter() {
    const double host_ms = hfb::bench::host_milliseconds();
    std::ofstream(std::getenv("USAGE_FILE"))
        << "host_ms " << host_ms << "\npeak_mib " << hfb::bench::status_mib("self", "VmHWM:") << '\n';
  }
};

[[gnu::constructor]] void watch_for_exit() { thread_local const Reporter reporter; }

}  // namespace
