// Every range of memory that the program got from us or gave to us.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "runtime/base/address_map.h"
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
  std::shared_ptr<Memory> memory;  // null for a tracked range, and for registered memory that the driver cannot map
  std::uint32_t id = 0;            // given when it is added or tracked

  // Where devices see `pointer`, which lies in this range. Null if they do not.
  std::byte* device_address(const void* pointer) const;
};

// Safe from any thread. Memory is never freed under its lock. A new range displaces those that it overlaps.
class Allocations {
 public:
  void add(Allocation allocation);

  // Fails if the range overlaps one that is known.
  Status check_vacant(Bytes bytes);

  // A range that belongs to something else, such as a module's variable. It is known for as long as `owner` lives.
  void track(MutableBytes bytes, Origin origin, Device& device, const std::shared_ptr<const void>& owner);

  // The one that holds `pointer`.
  std::optional<Allocation> find(const void* pointer);

  // The one that starts at `pointer`, if it is not tracked.
  std::optional<Allocation> find_start(const void* pointer);
  std::optional<Allocation> remove(const void* pointer);

  // Tracked ranges are left out.
  std::vector<Allocation> owned_by(const Device& device);

  // The sum of its allocations of device memory.
  std::uint64_t bytes_on(const Device& device);

  std::uint32_t newest_id();

 private:
  struct Entry {
    Allocation allocation;
    std::optional<std::weak_ptr<const void>> owner;  // only for a tracked range

    bool has_expired() const { return owner && owner->expired(); }
    std::size_t device_bytes() const { return !owner && allocation.origin == Origin::device ? allocation.bytes.size() : 0; }
  };

  // These need the lock held. The first returns what it displaces.
  std::vector<Entry> insert(Entry entry);
  const AddressMap<Entry>::Entry* added_at(const void* pointer) const;

  std::mutex mutex_;
  AddressMap<Entry> ranges_;
  std::map<const Device*, std::uint64_t> bytes_on_;
  std::size_t sweep_at_ = 0;
  std::uint32_t last_id_ = 0;
};

}  // namespace hfb::hip
