// A backend may tell of a failed assert only once. If the runtime is the one to hear, it keeps that for the program.
#pragma once

#include <mutex>
#include <optional>

#include "runtime/base/result.h"

namespace hfb::hip {

// Safe from any thread.
class KeptFailure {
 public:
  // Takes a Status or a Result. Any other failure will be told again, and is not kept.
  void note(const auto& outcome) {
    if (outcome || outcome.error().code != Errc::kernel_aborted) return;
    const std::lock_guard lock(mutex_);
    failure_ = outcome.error();
  }

  Status take() {
    const std::lock_guard lock(mutex_);
    Status kept = failure_ ? Status(*std::move(failure_)) : Status();
    failure_.reset();
    return kept;
  }

 private:
  std::mutex mutex_;
  std::optional<Error> failure_;
};

}  // namespace hfb::hip
