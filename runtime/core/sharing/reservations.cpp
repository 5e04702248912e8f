#include "runtime/core/sharing/reservations.h"

#include <set>

#include "runtime/core/handle_table.h"

namespace hfb::hip {
namespace {

Error not_physical(hipMemGenericAllocationHandle_t handle) {
  return fail(Errc::invalid_argument, hex(handle), " is not a physical allocation, or it has been released");
}

std::string describe_range(Bytes range) { return concat("the ", range.size(), " bytes at ", hex(range.data())); }

}  // namespace

void Reservations::add(std::unique_ptr<Memory> addresses) {
  const Bytes range = addresses->bytes();
  const std::lock_guard lock(mutex_);
  reserved_.insert(range, std::move(addresses));
}

Status Reservations::free(Bytes addresses) {
  const std::lock_guard lock(mutex_);
  const auto* found = reserved_.find(addresses.data());
  if (!found || found->range.data() != addresses.data() || found->range.size() != addresses.size()) {
    return fail(Errc::invalid_argument, describe_range(addresses), " are not what one call has reserved");
  }
  if (!mapped_.overlapping(addresses).empty()) {
    return fail(Errc::invalid_argument, "memory is still mapped in ", describe_range(addresses));
  }
  reserved_.erase(*found);
  return {};
}

Reservations::Handle Reservations::add(PhysicalAllocation allocation) {
  auto* handle = allocation.handle = new_handle<Handle>();
  const std::lock_guard lock(mutex_);
  held_[handle] = {std::make_shared<PhysicalAllocation>(std::move(allocation)), 1};
  return handle;
}

Result<std::shared_ptr<PhysicalAllocation>> Reservations::find(Handle handle) {
  const std::lock_guard lock(mutex_);
  const auto found = held_.find(handle);
  if (found == held_.end()) return not_physical(handle);
  return found->second.allocation;
}

Status Reservations::release(Handle handle) {
  const std::lock_guard lock(mutex_);
  const auto found = held_.find(handle);
  if (found == held_.end()) return not_physical(handle);
  if (--found->second.references == 0) held_.erase(found);
  return {};
}

Result<Reservations::Mapped*> Reservations::mapped_at(const void* pointer) const {
  const auto* found = mapped_.find(pointer);
  if (!found) return fail(Errc::invalid_argument, "hipMemMap has mapped nothing at ", hex(pointer));
  return found->value.get();
}

Result<Reservations::Handle> Reservations::retain(const void* pointer) {
  const std::lock_guard lock(mutex_);
  HFB_TRY(const Mapped* mapped, mapped_at(pointer));
  ++held_.try_emplace(mapped->allocation->handle, Held{mapped->allocation}).first->second.references;
  return mapped->allocation->handle;
}

Status Reservations::map(MutableBytes range, Handle handle) {
  HFB_TRY(const auto allocation, find(handle));
  VirtualMemory& driver = *allocation->device.virtual_memory();
  if ((address_of(range.data()) | range.size()) % driver.granularity() != 0) {
    return fail(Errc::invalid_argument, "the address and the size must be multiples of ", driver.granularity());
  }
  HFB_CHECK(
      require(range.size() <= allocation->size.value_or(SIZE_MAX), "the physical allocation is smaller than that"));
  const std::lock_guard lock(mutex_);
  const auto* reservation = reserved_.find(range.data());
  if (!reservation || !contains(reservation->range, &range.back())) {
    return fail(Errc::invalid_argument, describe_range(range), " do not lie in one reservation");
  }
  if (!mapped_.overlapping(range).empty()) {
    return fail(Errc::invalid_argument, "memory is mapped in ", describe_range(range), " already");
  }
  HFB_TRY(auto mapping, driver.map(range, *allocation->memory));
  const auto mapped = std::make_shared<Mapped>(Mapped{allocation, std::move(mapping)});
  mapped_.insert(range, mapped);
  allocations_.track(range, Origin::device, allocation->device, mapped);
  return {};
}

bool Reservations::has_no_gap(Bytes range) const {
  std::uintptr_t reached = address_of(range.data());
  for (const auto& entry : mapped_.overlapping(range)) {
    if (address_of(entry.range.data()) > reached) return false;
    reached = address_of(entry.range.data()) + entry.range.size();
  }
  return reached > address_of(&range.back());
}

Status Reservations::check_whole_mappings(Bytes range) const {
  if (has_no_gap(range) && mapped_.find(range.data())->range.data() == range.data() &&
      &mapped_.find(&range.back())->range.back() == &range.back()) {
    return {};
  }
  return fail(Errc::invalid_argument, describe_range(range), " are not whole mappings that adjoin");
}

Status Reservations::unmap(Bytes range, const std::function<Status(Device&)>& wait) {
  std::unique_lock lock(mutex_);
  HFB_CHECK(check_whole_mappings(range));
  std::set<Device*> owners;
  for (const auto& entry : mapped_.overlapping(range)) owners.insert(&entry.value->allocation->device);
  lock.unlock();
  for (Device* owner : owners) HFB_CHECK(wait(*owner));
  lock.lock();
  ++revocations_;
  while (!mapped_.overlapping(range).empty()) mapped_.erase(mapped_.overlapping(range).front());
  return {};
}

Status Reservations::set_access(Bytes range, Device& user, Access access) {
  const std::lock_guard lock(mutex_);
  HFB_CHECK(check_whole_mappings(range));
  for (const auto& entry : mapped_.overlapping(range)) {
    Device& owner = entry.value->allocation->device;
    HFB_TRY(const bool is_allowed, &user == &owner || access == Access::none ? true : user.can_access(owner));
    if (!is_allowed) {
      return fail(Errc::no_peer_access, "device ", user.ordinal(), " cannot reach the memory of device ",
                  owner.ordinal());
    }
  }
  for (const auto& entry : mapped_.overlapping(range)) {
    Access& present = entry.value->access[&user];
    if (access < present) ++revocations_;
    if (present != access) HFB_CHECK(entry.value->mapping->set_access(user, access));
    present = access;
  }
  return {};
}

Result<Access> Reservations::access(const void* pointer, const Device& user) {
  const std::lock_guard lock(mutex_);
  HFB_TRY(Mapped * mapped, mapped_at(pointer));
  return mapped->access[&user];
}

bool Reservations::covers(Bytes range) {
  const std::lock_guard lock(mutex_);
  return has_no_gap(range);
}

}  // namespace hfb::hip
