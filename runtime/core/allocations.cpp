#include "runtime/core/allocations.h"

namespace hfb::hip {
namespace {

// The entry that starts last at or before `pointer`, or null.
template <class Entry>
const Entry* at_or_before(const std::map<std::uintptr_t, Entry>& ranges, const void* pointer) {
  const auto after = ranges.upper_bound(address_of(pointer));
  return after == ranges.begin() ? nullptr : &std::prev(after)->second;
}

}  // namespace

std::byte* Allocation::device_address(const void* pointer) const {
  if (origin == Origin::registered && !memory) return nullptr;
  return (memory ? memory->bytes() : bytes).data() + (address_of(pointer) - address_of(bytes.data()));
}

Status Allocations::check_vacant(Bytes bytes) {
  const std::lock_guard lock(mutex_);
  if (const Allocation* before = at_or_before(owned_, &bytes.back()); before && &before->bytes.back() >= bytes.data()) {
    return fail(Errc::already_registered, "the range at ", hex(bytes.data()), " overlaps the one at ",
                hex(before->bytes.data()));
  }
  return {};
}

Allocations::Owned::node_type Allocations::extract(Owned::const_iterator entry) {
  if (entry->second.origin == Origin::device) bytes_on_[entry->second.device] -= entry->second.bytes.size();
  return owned_.extract(entry);
}

void Allocations::add(Allocation allocation) {
  const std::uintptr_t start = address_of(allocation.bytes.data());
  Owned stale;  // it goes after the lock
  const std::lock_guard lock(mutex_);
  // A program can free memory that it forgot to unregister, and the driver then reuse the addresses.
  auto next = owned_.lower_bound(start);
  if (next != owned_.begin() && contains(std::prev(next)->second.bytes, allocation.bytes.data())) --next;
  while (next != owned_.end() && next->first <= address_of(&allocation.bytes.back())) stale.insert(extract(next++));

  allocation.id = ++last_id_;
  std::uint64_t& total = bytes_on_[allocation.device];
  const Allocation& added = owned_.emplace_hint(next, start, std::move(allocation))->second;
  if (added.origin == Origin::device) total += added.bytes.size();
}

std::uint64_t Allocations::bytes_on(const Device& device) {
  const std::lock_guard lock(mutex_);
  return bytes_on_[&device];
}

std::uint32_t Allocations::newest_id() {
  const std::lock_guard lock(mutex_);
  return last_id_;
}

void Allocations::track(MutableBytes bytes, Origin origin, Device& device, const std::shared_ptr<const void>& owner) {
  const std::lock_guard lock(mutex_);
  if (lent_.size() >= sweep_at_) {
    std::erase_if(lent_, [](const auto& entry) { return entry.second.owner.expired(); });
    sweep_at_ = 2 * lent_.size();
  }
  const std::uintptr_t start = address_of(bytes.data());
  const auto earlier = lent_.find(start);
  const bool is_lent_again = earlier != lent_.end() && !earlier->second.owner.expired();
  const std::uint32_t id = is_lent_again ? earlier->second.allocation.id : ++last_id_;
  // Whatever starts inside the range is left from an earlier module, and would hide this one from a lookup.
  lent_.erase(lent_.lower_bound(start), lent_.lower_bound(start + bytes.size()));
  lent_.insert_or_assign(start, Lent{{.bytes = bytes, .origin = origin, .device = &device, .id = id}, owner});
}

std::optional<Allocation> Allocations::find(const void* pointer) {
  const std::lock_guard lock(mutex_);
  if (const Allocation* owned = at_or_before(owned_, pointer); owned && contains(owned->bytes, pointer)) return *owned;
  const Lent* lent = at_or_before(lent_, pointer);
  if (lent && contains(lent->allocation.bytes, pointer) && !lent->owner.expired()) return lent->allocation;
  return std::nullopt;
}

std::optional<Allocation> Allocations::find_start(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto found = owned_.find(address_of(pointer));
  return found == owned_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Allocation> Allocations::remove(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto found = owned_.find(address_of(pointer));
  return found == owned_.end() ? std::nullopt : std::optional(std::move(extract(found).mapped()));
}

std::vector<Allocation> Allocations::owned_by(const Device& device) {
  std::vector<Allocation> found;
  const std::lock_guard lock(mutex_);
  for (const auto& [start, allocation] : owned_) {
    if (allocation.device == &device) found.push_back(allocation);
  }
  return found;
}

}  // namespace hfb::hip
