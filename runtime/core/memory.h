// Every range of memory that the program got from us or gave to us, until the devices are done with it.
#pragma once

#include <deque>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "runtime/base/address_map.h"
#include "runtime/base/spin_mutex.h"
#include "runtime/device/device.h"

namespace hfb::hip {

// The alignment of every allocation, and so of a pitch.
inline constexpr std::size_t kPitchAlignment = 256;

class Lease;

enum class Origin { device, pinned, managed, registered };

struct Allocation {
  MutableBytes bytes;  // as the program addresses it
  Origin origin;
  Device* device;
  unsigned flags = 0;
  std::shared_ptr<Memory> memory;  // null for a tracked range, and for registered memory that the driver cannot map
  std::uint32_t id = 0;            // given when it is added or tracked
  Lease* lease = nullptr;          // if its pool may hand it out again once it is freed; `memory` keeps that alive
  bool belongs_to_graph = false;   // once it is removed, it is tracked for as long as a graph holds `memory`
  bool syncs_transfers = false;    // so hipMemset and hipMemcpy wait, since another process or device may be watching

  bool can_be_shared() const { return origin == Origin::device && memory && !belongs_to_graph; }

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

  // The same for as long as its `memory` lives. A graph's memory is added only while the graph has allocated it.
  void track(Allocation allocation);

  // The one that holds `pointer`.
  std::optional<Allocation> find(const void* pointer);

  // For the one that holds `pointer`. False if there is none.
  bool set_syncs_transfers(const void* pointer, bool syncs);

  // The one that starts at `pointer`, if it is not tracked.
  std::optional<Allocation> find_start(const void* pointer);
  std::optional<Allocation> remove(const void* pointer);

  // The same, if it is one that the program may free.
  Result<Allocation> find_freeable(const void* pointer);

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
    std::size_t device_bytes() const {
      return !owner && allocation.origin == Origin::device ? allocation.bytes.size() : 0;
    }
  };

  // These need the lock held. The first returns what it displaces.
  std::vector<Entry> insert(Entry entry);
  void sweep();
  const AddressMap<Entry>::Entry* added_at(const void* pointer) const;

  SpinMutex mutex_;
  AddressMap<Entry> ranges_;
  std::map<const Device*, std::uint64_t> bytes_on_;
  std::size_t sweep_at_ = 0;
  std::uint32_t last_id_ = 0;
};

// Gives one device access to blocks of another's memory. It stops at the first failure.
Status map_blocks(Device& user, std::span<const std::shared_ptr<Memory>> blocks);

// Memory that the program has freed, and that queued work may still use. Safe from any thread.
class PendingFrees {
 public:
  // Keeps the memory until `event`, a point in `queue`, has passed, as a null one has. It calls no driver.
  void add(QueueId queue, std::shared_ptr<Event> event, std::shared_ptr<const void> memory);

  // Frees some of what is due. It does not wait, and costs no more than what it frees and a constant.
  void collect();

  // Waits for all that is kept. On return its memory is the driver's again, whichever thread gave it back.
  Status finish();

 private:
  struct Entry {
    std::shared_ptr<Event> after;
    std::shared_ptr<const void> memory;
  };

  // A queue's events pass in order, so only the first of its entries need be asked.
  struct Lane {
    QueueId queue;
    std::deque<Entry> entries;
  };

  // Needs freeing_mutex_ held. Takes the lanes in turn, until it has met this many that must go on waiting.
  void collect_until(std::size_t misses);

  std::mutex freeing_mutex_;  // taken first, and held across calls to the driver
  SpinMutex mutex_;
  std::atomic<bool> has_lanes_ = false;
  std::list<Lane> lanes_;
  std::unordered_map<QueueId, std::list<Lane>::iterator> by_queue_;
};

}  // namespace hfb::hip
