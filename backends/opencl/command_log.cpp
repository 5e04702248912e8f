#include "backends/opencl/command_log.h"

#include <algorithm>

#include "backends/common/queue_limits.h"
#include "backends/opencl/waiting.h"

namespace hfb::opencl {
namespace {

constexpr std::size_t kReviewInterval = 64;

}  // namespace

Status CommandLog::add(EventHandle command, std::shared_ptr<const void> resource) {
  std::unique_lock lock(mutex_);
  entries_.push_back({std::move(command), std::move(resource)});
  if (entries_.size() % kReviewInterval == 0) drop_ended();
  if (entries_.size() < spirv::kMostQueuedCommands) return engine_.health();
  const EventHandle halfway = retain(entries_[entries_.size() / 2].command.get());
  lock.unlock();
  std::ignore = wait_for_event(halfway.get());  // the review reads its outcome
  return review();
}

Status CommandLog::review() {
  const std::lock_guard lock(mutex_);
  drop_ended();
  return engine_.health();
}

void CommandLog::drop_ended() {
  const auto oldest_left = std::ranges::find_if(entries_, [&](const Entry& entry) {
    const cl_int status = status_of(entry.command.get());
    if (status < CL_COMPLETE) engine_.has_failed = true;
    return status > CL_COMPLETE;
  });
  entries_.erase(entries_.begin(), oldest_left);
}

}  // namespace hfb::opencl
