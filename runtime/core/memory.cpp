#include "runtime/core/memory.h"

#include <algorithm>

namespace hfb::hip {

std::byte* Allocation::device_address(const void* pointer) const {
  if (origin == Origin::registered && !memory) return nullptr;
  return (memory ? memory->bytes() : bytes).data() + (address_of(pointer) - address_of(bytes.data()));
}

Status Allocations::check_vacant(Bytes bytes) {
  const std::lock_guard lock(mutex_);
  for (const auto& [range, entry] : ranges_.overlapping(bytes)) {
    if (entry.has_expired()) continue;
    return fail(Errc::already_registered, "the range at ", hex(bytes.data()), " overlaps the one at ",
                hex(range.data()));
  }
  return {};
}

std::vector<Allocations::Entry> Allocations::insert(Entry entry) {
  const Bytes range = entry.allocation.bytes;
  const std::size_t size = entry.device_bytes();
  std::uint64_t& total = bytes_on_[entry.allocation.device];
  std::vector<Entry> displaced = ranges_.insert(range, std::move(entry));
  total += size;
  for (const Entry& gone : displaced) bytes_on_[gone.allocation.device] -= gone.device_bytes();
  return displaced;
}

void Allocations::add(Allocation allocation) {
  std::vector<Entry> displaced;  // destroyed after the lock is released
  const std::lock_guard lock(mutex_);
  allocation.id = ++last_id_;
  displaced = insert({std::move(allocation)});
}

std::uint64_t Allocations::bytes_on(const Device& device) {
  const std::lock_guard lock(mutex_);
  return bytes_on_[&device];
}

std::uint32_t Allocations::newest_id() {
  const std::lock_guard lock(mutex_);
  return last_id_;
}

void Allocations::sweep() {
  if (ranges_.size() < sweep_at_) return;
  ranges_.erase_if([](const Entry& entry) { return entry.has_expired(); });
  sweep_at_ = 2 * ranges_.size();
}

void Allocations::track(Allocation allocation) {
  const std::shared_ptr<const void> owner = std::move(allocation.memory);
  std::vector<Entry> displaced;  // destroyed after the lock is released
  const std::lock_guard lock(mutex_);
  sweep();
  allocation.id = ++last_id_;
  displaced = insert({std::move(allocation), owner});
}

void Allocations::track(MutableBytes bytes, Origin origin, Device& device, const std::shared_ptr<const void>& owner) {
  std::vector<Entry> displaced;  // destroyed after the lock is released
  const std::lock_guard lock(mutex_);
  sweep();
  const auto* known = ranges_.find(bytes.data());
  const bool is_tracked_again =
      known && known->range.data() == bytes.data() && known->value.owner && !known->value.has_expired();
  const std::uint32_t id = is_tracked_again ? known->value.allocation.id : ++last_id_;
  displaced = insert({{.bytes = bytes, .origin = origin, .device = &device, .id = id}, owner});
}

std::optional<Allocation> Allocations::find(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto* found = ranges_.find(pointer);
  return found && !found->value.has_expired() ? std::optional(found->value.allocation) : std::nullopt;
}

bool Allocations::set_syncs_transfers(const void* pointer, bool syncs) {
  const std::lock_guard lock(mutex_);
  const auto* found = ranges_.find(pointer);
  if (!found || found->value.has_expired()) return false;
  Entry changed = found->value;
  changed.allocation.syncs_transfers = syncs;
  insert(std::move(changed));
  return true;
}

const AddressMap<Allocations::Entry>::Entry* Allocations::added_at(const void* pointer) const {
  const auto* found = ranges_.find(pointer);
  return found && !found->value.owner && found->range.data() == pointer ? found : nullptr;
}

std::optional<Allocation> Allocations::find_start(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto* found = added_at(pointer);
  return found ? std::optional(found->value.allocation) : std::nullopt;
}

Result<Allocation> Allocations::find_freeable(const void* pointer) {
  std::optional<Allocation> allocation = find_start(pointer);
  if (allocation && allocation->origin != Origin::registered) return *std::move(allocation);
  return fail(Errc::invalid_argument, hex(pointer), " is not the start of an allocation");
}

std::optional<Allocation> Allocations::remove(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto* found = added_at(pointer);
  if (!found) return std::nullopt;
  if (!found->value.allocation.belongs_to_graph) {
    bytes_on_[found->value.allocation.device] -= found->value.device_bytes();
    return ranges_.take(*found).allocation;
  }
  Allocation removed = found->value.allocation;
  Entry tracked{removed, removed.memory};
  tracked.allocation.memory = nullptr;
  insert(std::move(tracked));
  return removed;
}

std::vector<Allocation> Allocations::owned_by(const Device& device) {
  std::vector<Allocation> found;
  const std::lock_guard lock(mutex_);
  for (const auto& [range, entry] : ranges_.entries()) {
    if (!entry.owner && entry.allocation.device == &device) found.push_back(entry.allocation);
  }
  return found;
}

Status map_blocks(Device& user, std::span<const std::shared_ptr<Memory>> blocks) {
  for (const std::shared_ptr<Memory>& block : blocks) HFB_CHECK(user.map_peer_memory(*block));
  return {};
}

void PendingFrees::add(QueueId queue, std::shared_ptr<Event> event, std::shared_ptr<const void> memory) {
  std::list<Lane> fresh(1, Lane{queue, {Entry{std::move(event), std::move(memory)}}});
  const std::lock_guard lock(mutex_);
  const auto [lane, is_new] = by_queue_.try_emplace(queue, fresh.begin());
  has_lanes_.store(true, std::memory_order_release);
  if (is_new) return lanes_.splice(lanes_.end(), fresh);
  lane->second->entries.push_back(std::move(fresh.front().entries.front()));
}

void PendingFrees::collect_until(std::size_t misses) {
  std::unique_lock lock(mutex_);
  for (misses = std::min(misses, lanes_.size()); misses > 0 && !lanes_.empty();) {
    Lane& lane = lanes_.front();
    Event* first = lane.entries.front().after.get();
    lock.unlock();
    // On a lost device nothing ever passes, and so nothing is released.
    const Result<bool> passed = first ? first->is_complete() : true;
    lock.lock();
    if (!passed || !*passed) {
      lanes_.splice(lanes_.end(), lanes_, lanes_.begin());
      --misses;
      continue;
    }
    Entry due = std::move(lane.entries.front());
    lane.entries.pop_front();
    if (lane.entries.empty()) {
      by_queue_.erase(lane.queue);
      lanes_.pop_front();
      has_lanes_.store(!lanes_.empty(), std::memory_order_release);
    }
    lock.unlock();
    due = {};
    lock.lock();
  }
}

void PendingFrees::collect() {
  constexpr std::size_t kMisses = 4;
  if (!has_lanes_) return;
  if (const std::unique_lock freeing(freeing_mutex_, std::try_to_lock); freeing) collect_until(kMisses);
}

Status PendingFrees::finish() {
  std::vector<std::shared_ptr<Event>> events;
  {
    const std::lock_guard lock(mutex_);
    for (const Lane& lane : lanes_) {
      for (const Entry& entry : lane.entries) {
        if (entry.after) events.push_back(entry.after);
      }
    }
  }
  for (const auto& event : events) HFB_CHECK(event->wait());
  const std::lock_guard freeing(freeing_mutex_);
  collect_until(SIZE_MAX);
  return {};
}

}  // namespace hfb::hip
