#include "backends/level_zero/context.h"

namespace hfb::level_zero {

void PrintedOutput::expect(SignalPtr launch) {
  std::unique_lock lock(mutex_);
  launches_.push_back(std::move(launch));
  if (launches_.size() < flush_at_) return;
  lock.unlock();
  std::ignore = flush();  // the next wait tries again, and can tell of a failure
}

Status PrintedOutput::flush() {
  const std::lock_guard lock(mutex_);
  Status status;
  std::erase_if(launches_, [&](const SignalPtr& launch) {
    const Result<bool> finished = launch->is_set();
    if (!finished) status = finished.error();
    return finished && *finished;
  });
  flush_at_ = 2 * launches_.size() + kFewestBetweenFlushes;
  return status;
}

}  // namespace hfb::level_zero
