#include "backends/level_zero/backlog.h"

#include <future>

namespace hfb::level_zero {
namespace {

// Steps run in a fence's destructor, from which nothing may be thrown.
Status run_guarded(const Backlog::Step& step) try {
  const Status ran = step.run();
  if (ran) return {};
  return fail(ran.error().code, "the stream is lost, since a command that had to wait for the host could not start: ",
              ran.error().message);
} catch (const std::bad_alloc&) {
  return Error{Errc::out_of_memory, "out of memory"};
}

}  // namespace

class Backlog::Fence final : public HostFence {
 public:
  explicit Fence(std::shared_ptr<Backlog> backlog) : backlog_(std::move(backlog)) {
    const std::lock_guard lock(backlog_->mutex_);
    entry_ = &backlog_->entries_.emplace_back(Entry{.is_held = true});
    backlog_->in_use_ = true;
  }
  ~Fence() override { backlog_->release(*entry_); }

 private:
  std::shared_ptr<Backlog> backlog_;
  Entry* entry_;
};

Result<bool> Backlog::offer(Step step) {
  const std::lock_guard lock(mutex_);
  HFB_CHECK(failure_);
  if (entries_.empty()) return false;
  entries_.push_back({std::move(step)});
  return true;
}

std::unique_ptr<HostFence> Backlog::hold() { return std::make_unique<Fence>(shared_from_this()); }

Status Backlog::wait() {
  if (!is_in_use()) return {};
  const auto reached = std::make_shared<std::promise<Status>>();
  std::future<Status> outcome = reached->get_future();
  HFB_TRY(const bool is_queued, offer({.then = [reached](const Status& status) { reached->set_value(status); }}));
  return is_queued ? outcome.get() : Status();
}

void Backlog::release(Entry& entry) {
  std::unique_lock lock(mutex_);
  entry.is_held = false;
  if (std::exchange(is_draining_, true)) return;
  for (; !entries_.empty() && !entries_.front().is_held; entries_.pop_front()) {
    Step step = std::exchange(entries_.front().step, {});
    Status status = failure_;
    lock.unlock();
    if (status && step.run) status = run_guarded(step);
    if (step.then) step.then(status);
    step = {};
    lock.lock();
    failure_ = std::move(status);
  }
  is_draining_ = false;
  in_use_ = !entries_.empty() || !failure_;
}

}  // namespace hfb::level_zero
