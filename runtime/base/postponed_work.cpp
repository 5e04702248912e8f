#include "runtime/base/postponed_work.h"

#include <memory>
#include <vector>

#include "runtime/base/os/lifecycle.h"
#include "runtime/base/spin_mutex.h"

namespace hfb {
namespace {

struct PostponedTask {
  Until until;
  std::function<void()> run;
};
using PostponedTasks = std::vector<std::shared_ptr<const PostponedTask>>;

constinit SpinMutex postponed_mutex;

// Needs the lock held. What is left at exit is never destroyed, as that would call the driver.
PostponedTasks& postponed_tasks() {
  static PostponedTasks& never_destroyed = *new PostponedTasks;
  return never_destroyed;
}

}  // namespace

void postpone(Until until, std::function<void()> task) {
  // No reference stays here, or another thread could run the task and leave its destruction to this one.
  auto added = std::make_shared<const PostponedTask>(PostponedTask{until, std::move(task)});
  const std::lock_guard lock(postponed_mutex);
  postponed_tasks().push_back(std::move(added));
  has_postponed_work = true;
}

void run_postponed_work() {
  const bool may_wait = process_stage() == Stage::running && !holds_loader_lock();
  PostponedTasks due;  // destroyed after the lock is released
  std::unique_lock lock(postponed_mutex);
  for (const auto& task : postponed_tasks()) {
    if (may_wait || task->until == Until::backend_is_open) due.push_back(task);
  }
  for (const auto& task : due) {
    lock.unlock();
    task->run();
    lock.lock();
    std::erase(postponed_tasks(), task);
    has_postponed_work = !postponed_tasks().empty();
  }
}

}  // namespace hfb
