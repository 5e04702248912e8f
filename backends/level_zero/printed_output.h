// What kernels have printed.
//
// Intel's driver keeps it in a buffer of the kernel's, and writes it out when the host finds that very launch's signal
// set. A wait for any later signal prints nothing.
#pragma once

#include "backends/level_zero/signal_pool.h"

namespace hfb::level_zero {

// Safe from any thread.
class PrintedOutput {
 public:
  // `launch` is the signal of a kernel that may print.
  void expect(SignalPtr launch);

  // Has the driver write out what finished launches have printed. It does not wait.
  Status flush();

 private:
  static constexpr std::size_t kFewestBetweenFlushes = 64;

  std::mutex mutex_;
  std::vector<SignalPtr> launches_;  // oldest first
  std::size_t flush_at_ = kFewestBetweenFlushes;
};

}  // namespace hfb::level_zero
