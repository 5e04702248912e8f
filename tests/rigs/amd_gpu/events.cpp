#include "tests/rigs/amd_gpu/events.h"

#include <algorithm>
#include <condition_variable>
#include <optional>

#include "tests/rigs/amd_gpu/address_space.h"
#include "tests/rigs/amd_gpu/settings.h"

namespace hfb::sim {

struct Events::Waiter {
  std::condition_variable wake;
  std::size_t fired = 0;
};

struct Events::Event : HsaEvent {
  bool manual_reset = false;
  bool is_set = false;
  std::vector<Waiter*> waiters;
  std::optional<HsaMemoryAccessFault> fault;
};

// ID 0 is left unused, so that an empty mailbox can be zero.
Events::Events() : events_(1) {
  const auto address = the<AddressSpace>().allocate(0, kLimit * sizeof(u64), {});
  if (!address) fatal("no memory for the event mailboxes");
  mailboxes_ = {reinterpret_cast<u64*>(*address), kLimit};
  the<AddressSpace>().map(*address, mailboxes_.size_bytes(), the<Settings>().gpu_nodes());
}

Events::~Events() = default;

HsaEvent* Events::create(HSA_EVENTTYPE type, bool manual_reset, bool is_set) {
  const std::lock_guard lock(mutex_);
  if (free_ids_.empty()) {
    if (events_.size() == kLimit) return nullptr;
    free_ids_.push_back(static_cast<HSA_EVENTID>(events_.size()));
    events_.emplace_back();
  }
  const HSA_EVENTID id = free_ids_.back();
  free_ids_.pop_back();
  Event& event = *(events_[id] = std::make_unique<Event>());
  event.EventId = id;
  event.EventData.EventType = type;
  event.EventData.HWData2 = reinterpret_cast<Address>(&mailboxes_[id]);  // ROCr's signals point at this
  event.manual_reset = manual_reset;
  event.is_set = is_set;
  return &event;
}

void Events::destroy(HsaEvent& event) {
  const std::lock_guard lock(mutex_);
  const HSA_EVENTID id = event.EventId;
  set_locked(*events_[id]);
  events_[id].reset();
  free_ids_.push_back(id);
}

void Events::set(HSA_EVENTID id) {
  const std::lock_guard lock(mutex_);
  if (id < events_.size() && events_[id]) set_locked(*events_[id]);
}

// As in the driver, all present waiters wake, and an auto-reset event stays set only if there was none.
void Events::set_locked(Event& event) {
  event.is_set = event.manual_reset || event.waiters.empty();
  for (Waiter* waiter : event.waiters) {
    ++waiter->fired;
    waiter->wake.notify_one();
  }
  event.waiters.clear();
}

bool Events::wait(std::span<HsaEvent* const> events, bool for_all, std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  Waiter waiter;
  std::vector<HSA_EVENTID> ids;  // an event may be destroyed during the wait
  ids.reserve(events.size());
  for (const HsaEvent* handle : events) {
    Event& event = *events_[ids.emplace_back(handle->EventId)];
    if (event.is_set) {
      ++waiter.fired;
      event.is_set = event.manual_reset;
    } else {
      event.waiters.push_back(&waiter);
    }
  }
  const bool fired = waiter.wake.wait_for(lock, timeout, [&] { return waiter.fired >= (for_all ? ids.size() : 1); });
  for (const HSA_EVENTID id : ids) {
    Event* event = events_[id].get();
    if (!event) continue;
    std::erase(event->waiters, &waiter);
    // ROCr reads this without a lock, so it is written on ROCr's own thread.
    if (event->fault) event->EventData.EventData.MemoryAccessFault = *event->fault;
  }
  return fired;
}

void Events::deliver_mailboxes() {
  const std::lock_guard lock(mutex_);
  for (const auto& event : events_) {
    if (event && __atomic_exchange_n(&mailboxes_[event->EventId], 0, __ATOMIC_ACQ_REL) != 0) set_locked(*event);
  }
}

void Events::raise_memory_fault(Node node, Address address) {
  HsaMemoryAccessFault fault{};
  fault.NodeId = node;
  fault.VirtualAddress = address - address % kPageSize;  // hardware reports only the page
  fault.Failure.NotPresent = 1;
  fault.Flags = HSA_EVENTID_MEMORY_FATAL_PROCESS;
  const std::lock_guard lock(mutex_);
  for (const auto& event : events_) {
    if (!event || event->EventData.EventType != HSA_EVENTTYPE_MEMORY || event->fault) continue;
    event->fault = fault;
    set_locked(*event);
  }
}

}  // namespace hfb::sim
