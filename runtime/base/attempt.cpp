#include "runtime/base/attempt.h"

#include <cstdio>

#include "runtime/base/log.h"
#include "runtime/base/os/lifecycle.h"

namespace hfb {

void report_exception(const char* call, const std::exception& error) noexcept {
  if (other_threads_were_killed() || !log_enabled(LogLevel::error)) return;
  std::fprintf(stderr, "hip-fatbin: %s: %s\n", call, error.what());
}

}  // namespace hfb
