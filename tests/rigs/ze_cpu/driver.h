// The state of the test driver.
//
// A call that the API defines to fail returns its error. One that the API leaves undefined, and that might happen to
// work on hardware, ends the process with a message.
#pragma once

#include <level_zero/ze_ddi.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "runtime/device/backend.h"

namespace hfb::ze_cpu {

inline constexpr std::uint64_t kLargestPlainAllocation = std::uint64_t{256} << 20;
inline constexpr std::uint64_t kTimerTicksPerSecond = 19'200'000;
inline constexpr std::uint32_t kTimerBits = 32;
inline constexpr std::uint32_t kComputeGroup = 1;
inline constexpr std::uint32_t kLargestArguments = 2048;  // of a kernel, together
inline constexpr std::size_t kPageSize = 4096;

// The top byte of every address of allocated device memory, as on a Max card. The host faults on such an address.
inline constexpr std::uintptr_t kDeviceTag = std::uintptr_t{0xff} << 56;

template <class T>
T* untagged(T* pointer) {
  return reinterpret_cast<T*>(address_of(pointer) & ~kDeviceTag);
}

struct Chip {
  std::uint32_t id;  // on the PCI bus. DPC++ goes by it when it chooses immediate lists
  bool has_doubles;
  bool has_host_atomics;
};

// ZE_CPU_CHIP is "max", which is the default, "arc-a" or "arc-b".
const Chip& chip();

// ZE_CPU_RELEASE=2022: no lists that keep order, no mapping of existing memory, and unknown pointers are refused.
bool is_old_release();

void require(bool condition, std::string_view broken_rule);

// Counts the objects that the driver has handed out.
struct Counted {
  Counted() { ++live; }
  Counted(const Counted&) : Counted() {}
  ~Counted() { --live; }

  static inline std::atomic<long> live = 0;
};

// Something that must not be destroyed while an unfinished command refers to it.
struct Resource {
  unsigned users = 0;
  bool was_read = false;  // by a command, so that a GPU may have it in its caches
  Counted counted;
};

// An allocation, or a module's variable.
struct Region {
  MutableBytes bytes;
  Resource* owner;
  ze_memory_type_t type;
  ze_device_handle_t device;  // null for host memory
  bool is_mapped = false;     // it is the program's own
};

class CommandList;

// A command that waits for an event which no command is going to set.
struct Stall {
  ze_event_handle_t event;
  const CommandList* list;
  std::uint64_t command;
};

// One lock guards this, the regions, and every object's `users` and event's state.
struct Driver {
  std::mutex mutex;
  std::condition_variable event_set;
  std::vector<Stall> stalls;
  std::uint64_t commands = 0;
  std::uint64_t cache_flushes = 0;
  std::set<CommandList*> busy_lists;
  unsigned waiting_threads = 0;
  bool exiting = false;

  // DPC++'s adapter is at work. It relies on what Intel's driver does beyond the API's promises: that any event can be
  // queried or awaited whatever its scope, and that host memory is never stale.
  std::atomic<bool> serves_sycl = false;

  std::unique_ptr<Backend> engine;
  Device* cpu = nullptr;

  void set_event(ze_event_handle_t event);
  void wake_lists() const;

  // For the host. It returns `is_over()`, which is asked when an awaited event is set or a list has drained.
  bool wait(std::unique_lock<std::mutex>& lock, std::uint64_t nanoseconds, const std::function<bool()>& is_over);
};

Driver& driver();

ze_result_t initialize();

// Has `exiting` set when `main` returns, if this is the main thread.
void notice_exit_of_this_thread();

// Answers a function that is asked for a count, or for that many items, when there is exactly one.
ze_result_t list_one(std::uint32_t* count, auto* items, const auto& fill) {
  if (*count > 0 && items) fill(*items);
  *count = 1;
  return ZE_RESULT_SUCCESS;
}

// A newer loader's table goes on beyond the one that our headers know. This sets the entry `place` slots after `last`,
// if the loader has release 1.10 of the API.
template <class Function>
void set_newer_entry(ze_api_version_t loader, auto& last, std::size_t place, Function* function) {
  if (std::bit_cast<std::uint32_t>(loader) < ZE_MAKE_VERSION(1, 10) || is_old_release()) return;
  std::memcpy(reinterpret_cast<std::byte*>(&last) + place * sizeof function, static_cast<const void*>(&function),
              sizeof function);
}

bool are_peers(ze_device_handle_t first, ze_device_handle_t second);

// Answers a function that is asked for a size, or for that many bytes.
ze_result_t copy_out(Bytes content, std::size_t* size, void* out);

}  // namespace hfb::ze_cpu

// The API leaves these types for a driver to define.
struct _ze_driver_handle_t {
  std::map<std::uintptr_t, hfb::ze_cpu::Region> regions;

  // Null if the address is ordinary host memory, or another driver's.
  const hfb::ze_cpu::Region* region_at(const void* address) const;
};

struct _ze_device_handle_t {
  ze_driver_handle_t driver;
};

struct _ze_context_handle_t {
  ze_driver_handle_t driver;
};

struct _ze_event_handle_t : hfb::ze_cpu::Resource {
  ze_event_pool_handle_t pool;
  ze_driver_handle_t driver;
  ze_event_scope_flags_t signal_scope;
  ze_event_scope_flags_t wait_scope;
  const hfb::ze_cpu::CommandList* setter = nullptr;
  bool holds_output = false;  // a kernel that may print signals it, and the host has yet to find it set
  bool is_set = false;
  bool will_be_set = false;
  bool is_awaited = false;  // by the host
};

#define HFB_ZE_TABLE(Name, Table)                                                  \
  static void fill_table(Table& table, ze_api_version_t version);                  \
  ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t version, Table* table) { \
    fill_table(*table, version);                                                   \
    return ZE_RESULT_SUCCESS;                                                      \
  }                                                                                \
  static void fill_table(Table& table, [[maybe_unused]] ze_api_version_t version)
