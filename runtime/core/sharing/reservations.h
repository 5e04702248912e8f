// HIP's virtual memory: the addresses that the program has reserved, its physical allocations, and what lies where.
#pragma once

#include <functional>

#include "hip/hip_runtime_api.h"
#include "runtime/core/memory.h"

namespace hfb::hip {

// It lives while the program holds its handle, or it is mapped.
struct PhysicalAllocation {
  Device& device;
  hipMemAllocationProp properties;
  std::optional<std::size_t> size;  // the driver does not tell that of another process's
  std::unique_ptr<PhysicalMemory> memory;
  hipMemGenericAllocationHandle_t handle = nullptr;  // given when it is added
};

// Safe from any thread. A range of several mappings must be made of whole ones, with no gaps.
class Reservations {
 public:
  using Handle = hipMemGenericAllocationHandle_t;

  explicit Reservations(Allocations& allocations) : allocations_(allocations) {}

  void add(std::unique_ptr<Memory> addresses);
  Status free(Bytes addresses);

  Handle add(PhysicalAllocation allocation);
  Result<std::shared_ptr<PhysicalAllocation>> find(Handle handle);
  Status release(Handle handle);

  // A further reference to what is mapped at this address.
  Result<Handle> retain(const void* pointer);

  Status map(MutableBytes range, Handle handle);

  // `wait` is called first for each device whose memory it is, once the range is known to be right.
  Status unmap(Bytes range, const std::function<Status(Device&)>& wait);

  Status set_access(Bytes range, Device& user, Access access);
  Result<Access> access(const void* pointer, const Device& user);

  // Whether mappings leave no gap in it. It may start and end inside one.
  bool covers(Bytes range);

  // It grows whenever a device loses some access.
  std::uint64_t revocations() const { return revocations_; }

 private:
  struct Held {
    std::shared_ptr<PhysicalAllocation> allocation;
    std::uint64_t references = 0;
  };

  struct Mapped {
    std::shared_ptr<PhysicalAllocation> allocation;
    std::unique_ptr<Mapping> mapping;
    std::map<const Device*, Access> access;
  };

  // These need the lock held.
  bool has_no_gap(Bytes range) const;
  Status check_whole_mappings(Bytes range) const;
  Result<Mapped*> mapped_at(const void* pointer) const;

  Allocations& allocations_;
  std::atomic<std::uint64_t> revocations_ = 0;
  std::mutex mutex_;
  AddressMap<std::unique_ptr<Memory>> reserved_;
  std::map<Handle, Held> held_;
  AddressMap<std::shared_ptr<Mapped>> mapped_;
};

}  // namespace hfb::hip
