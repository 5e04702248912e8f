#include "tests/rigs/ze_cpu/command_list.h"

#include <algorithm>
#include <utility>

namespace hfb::ze_cpu {
namespace {

constexpr std::chrono::milliseconds kLingering(1);

// An idle list gives its thread up, as a real one has none. Thousands of sleeping threads would slow every futex call.
constexpr std::chrono::milliseconds kIdleLimit(10);

// How far a command may overtake. It keeps the choice cheap when thousands are queued.
constexpr std::size_t kWindow = 16;

}  // namespace

CommandList::~CommandList() {
  {
    const std::lock_guard lock(driver().mutex);
    require(unfinished_ == 0, "a command list was destroyed with commands unfinished");
    closing_ = true;
    wake();
  }
  if (worker_.joinable()) worker_.join();
}

void CommandList::append(Command command) {
  command.number = ++driver().commands;
  for (ze_event_handle_t event : command.waits) {
    require(event->signal_scope != 0 || event->setter == this || driver().serves_sycl,
            "a command waits for another list's event that has no scope");
    if (!event->is_set && !event->will_be_set) driver().stalls.push_back({event, this, command.number});
  }
  driver().cache_flushes += std::ranges::any_of(command.waits, &_ze_event_handle_t::wait_scope) ? 1U : 0U;
  if (command.signal) {
    require(!command.signal->is_set && !command.signal->will_be_set, "a command signals an event that was not reset");
    command.signal->will_be_set = true;
    command.signal->setter = this;
    driver().cache_flushes += command.signal->signal_scope != 0 ? 1U : 0U;
    command.resources.push_back(command.signal);
  }
  command.resources.insert(command.resources.end(), command.waits.begin(), command.waits.end());
  for (Resource* resource : command.resources) ++resource->users;
  pending_.push_back(std::move(command));
  ++unfinished_;
  driver().busy_lists.insert(this);
  if (!std::exchange(has_worker_, true)) {
    if (worker_.joinable()) worker_.join();
    worker_ = std::thread([this] { work(); });
  }
  wake();
}

bool CommandList::wait(std::unique_lock<std::mutex>& lock, std::uint64_t nanoseconds) {
  return driver().wait(lock, nanoseconds, [this] { return unfinished_ == 0; });
}

bool CommandList::is_behind_a_stall(const Command& command) const {
  return std::ranges::any_of(driver().stalls, [&](const Stall& stall) {
    return stall.command < command.number && stall.list->hardware_ == hardware_;
  });
}

std::deque<Command>::iterator CommandList::choose() {
  auto chosen = pending_.end();
  if (driver().exiting && driver().waiting_threads == 0) return chosen;
  const auto last = pending_.begin() + static_cast<std::ptrdiff_t>(std::min(pending_.size(), kWindow));
  for (auto command = pending_.begin(); command != last; ++command) {
    // A barrier waits for the commands before it only if it names no events, but always stops those after it.
    const bool waits_for_all = command->is_barrier && command->waits.empty();
    if (std::ranges::all_of(command->waits, &_ze_event_handle_t::is_set) && !is_behind_a_stall(*command) &&
        (!waits_for_all || command == pending_.begin())) {
      chosen = command;
    }
    if (command->is_barrier || is_in_order_) break;
  }
  return chosen;
}

void CommandList::work() {
  std::unique_lock lock(driver().mutex);
  while (wake_.wait_for(lock, kIdleLimit, [&] { return closing_ || !pending_.empty(); }) && !closing_) {
    wake_.wait_for(lock, kLingering, [] { return driver().waiting_threads > 0; });
    while (!pending_.empty()) {
      wake_.wait(lock, [&] { return choose() != pending_.end(); });
      const auto chosen = choose();
      const Command command = std::move(*chosen);
      pending_.erase(chosen);
      run(command, lock);
    }
    driver().busy_lists.erase(this);
  }
  has_worker_ = false;
}

void CommandList::run(const Command& command, std::unique_lock<std::mutex>& lock) {
  if (command.start) command.start(*queue_);
  if (command.finish) {
    lock.unlock();
    command.finish(*queue_);
    lock.lock();
  }
  for (Resource* resource : command.resources) --resource->users;
  if (--unfinished_ == 0 && driver().waiting_threads > 0) driver().event_set.notify_all();
  if (command.signal) driver().set_event(command.signal);
}

}  // namespace hfb::ze_cpu
