// Every range of memory that the program got from us or gave to us.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "runtime/device/device.h"

namespace hfb::hip {

// The alignment of every allocation, and so of a pitch.
inline constexpr std::size_t kPitchAlignment = 256;

enum class Origin { device, pinned, managed, registered };

struct Allocation {
  MutableBytes bytes;  // as the program addresses it
  Origin origin;
  Device* device;
  unsigned flags = 0;
  std::shared_ptr<Memory> memory;  // null for a lent range, and for registered memory that the driver cannot map
  std::uint32_t id = 0;            // given when it is added or lent

  // Where devices see `pointer`, which lies in this range. Null if they do not.
  std::byte* device_address(const void* pointer) const;
};

// Safe from any thread. Memory is never freed under its lock.
class Allocations {
 public:
  void add(Allocation allocation);

  // Fails if the range overlaps one that was added.
  Status check_vacant(Bytes bytes);

  // A range that belongs to something else, such as a module's variable. It is known for as long as `owner` lives.
  void track(MutableBytes bytes, Origin origin, Device& device, const std::shared_ptr<const void>& owner);

  // The one that holds `pointer`.
  std::optional<Allocation> find(const void* pointer);

  // The one that starts at `pointer`, if it is not lent.
  std::optional<Allocation> find_start(const void* pointer);
  std::optional<Allocation> remove(const void* pointer);

  // Lent ranges are left out.
  std::vector<Allocation> owned_by(const Device& device);

  // The sum of its allocations of device memory.
  std::uint64_t bytes_on(const Device& device);

  std::uint32_t newest_id();

 private:
  struct Lent {
    Allocation allocation;
    std::weak_ptr<const void> owner;
  };

  using Owned = std::map<std::uintptr_t, Allocation>;

  // Needs the lock held.
  Owned::node_type extract(Owned::const_iterator entry);

  std::mutex mutex_;
  Owned owned_;
  std::map<const Device*, std::uint64_t> bytes_on_;
  std::map<std::uintptr_t, Lent> lent_;
  std::size_t sweep_at_ = 0;
  std::uint32_t last_id_ = 0;
};

}  // namespace hfb::hip
