#include "tests/rigs/amd_gpu/events.h"

#include <algorithm>

namespace hfb::sim {
namespace {

constexpr u64 kEmptyMailbox = ~u64{0};

}  // namespace

void Events::use_mailboxes(u64* words) {
  const std::lock_guard lock(mutex_);
  mailboxes_ = words;
  std::fill_n(words, kLimit, kEmptyMailbox);
}

std::optional<EventId> Events::create(Kind kind) {
  const std::lock_guard lock(mutex_);
  if (free_ids_.empty()) {
    if (events_.size() == kLimit) return std::nullopt;
    free_ids_.push_back(static_cast<EventId>(events_.size()));
    events_.emplace_back();
  }
  const EventId id = free_ids_.back();
  free_ids_.pop_back();
  events_[id] = Event{kind};
  return id;
}

bool Events::destroy(EventId id) {
  const std::lock_guard lock(mutex_);
  Event* event = find(id);
  if (!event) return false;
  fire(*event);
  events_[id].reset();
  free_ids_.push_back(id);
  return true;
}

bool Events::set(EventId id) {
  const std::lock_guard lock(mutex_);
  Event* event = find(id);
  if (event) fire(*event);
  return event != nullptr;
}

bool Events::reset(EventId id) {
  const std::lock_guard lock(mutex_);
  Event* event = find(id);
  if (event) event->is_set = false;
  return event != nullptr;
}

Events::Woken Events::wait(std::span<Watch> watches, bool for_all, std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  if (!std::ranges::all_of(watches, [&](const Watch& watch) { return find(watch.id); })) return Woken::kNoSuchEvent;
  std::condition_variable wake;
  for (Watch& watch : watches) {
    Event& event = *find(watch.id);
    if (event.is_set || (watch.age != 0 && watch.age != event.age)) {
      inform(watch, event);
      event.is_set &= !event.kind.auto_reset;
    } else {
      event.waiters.push_back({&watch, &wake});
    }
  }
  const bool fired = wake.wait_for(lock, timeout, [&] {
    return for_all ? std::ranges::all_of(watches, &Watch::fired) : std::ranges::any_of(watches, &Watch::fired);
  });
  for (const Watch& watch : watches) {
    if (!watch.fired)
      std::erase_if(find(watch.id)->waiters, [&](const Waiter& other) { return other.watch == &watch; });
  }
  return fired ? Woken::kByEvents : Woken::kByTimeout;
}

void Events::deliver_mailboxes() {
  const std::lock_guard lock(mutex_);
  for (EventId id = 0; mailboxes_ && id < events_.size(); ++id) {
    if (!events_[id] || load_acquire(mailboxes_[id]) == kEmptyMailbox) continue;
    store_release(mailboxes_[id], kEmptyMailbox);
    fire(*events_[id]);
  }
}

void Events::raise_memory_fault(Node node, Address address) {
  const std::lock_guard lock(mutex_);
  for (std::optional<Event>& event : events_) {
    if (!event || !event->kind.for_faults || event->fault) continue;
    event->fault = {node, address - address % kPageSize};
    fire(*event);
  }
}

Events::Event* Events::find(EventId id) { return id < events_.size() && events_[id] ? &*events_[id] : nullptr; }

// As in the driver, all present waiters wake, and an auto-reset event stays set only if there was none.
void Events::fire(Event& event) {
  event.is_set = !event.kind.auto_reset || event.waiters.empty();
  ++event.age;
  for (const Waiter& waiter : event.waiters) {
    inform(*waiter.watch, event);
    waiter.wake->notify_one();
  }
  event.waiters.clear();
}

void Events::inform(Watch& watch, const Event& event) {
  watch.fired = true;
  watch.fault = event.fault;
  if (watch.age != 0) watch.age = event.age;
}

}  // namespace hfb::sim
