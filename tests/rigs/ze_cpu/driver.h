// The state of the test driver.
//
// A call that the API defines to fail returns its error. One that the API leaves undefined, and that might happen to
// work on hardware, ends the process with a message.
#pragma once

#include <level_zero/ze_ddi.h>

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>

#include "runtime/device/backend.h"

namespace hfb::ze_cpu {

inline constexpr std::uint64_t kLargestPlainAllocation = std::uint64_t{256} << 20;
inline constexpr std::uint64_t kTimerTicksPerSecond = 19'200'000;
inline constexpr std::uint32_t kTimerBits = 32;
inline constexpr std::uint32_t kComputeGroup = 1;

void require(bool condition, std::string_view broken_rule);

// Something that must not be destroyed while an unfinished command refers to it.
struct Resource {
  unsigned users = 0;
};

// An allocation, or a module's variable.
struct Region {
  MutableBytes bytes;
  Resource* owner;
  ze_device_handle_t device;  // null for host memory
};

class CommandList;

// One lock guards this, and every object's `users` and event's state.
struct Driver {
  std::mutex mutex;
  std::condition_variable event_set;
  std::map<std::uintptr_t, Region> regions;
  std::set<CommandList*> busy_lists;
  unsigned waiting_threads = 0;
  bool exiting = false;

  std::unique_ptr<Backend> engine;
  Device* cpu = nullptr;

  // Null if the address is ordinary host memory.
  const Region* region_at(const void* address) const;

  void wake_lists() const;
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

bool are_peers(ze_device_handle_t first, ze_device_handle_t second);

// Answers a function that is asked for a size, or for that many bytes.
ze_result_t copy_out(Bytes content, std::size_t* size, void* out);

}  // namespace hfb::ze_cpu

// The API leaves these types for a driver to define.
struct _ze_event_handle_t : hfb::ze_cpu::Resource {
  ze_event_pool_handle_t pool;
  ze_event_scope_flags_t signal_scope;
  ze_event_scope_flags_t wait_scope;
  bool holds_output = false;  // a kernel that may print signals it, and the host has yet to find it set
  bool is_set = false;
  bool will_be_set = false;
  bool is_awaited = false;  // by the host
};

#define HFB_ZE_TABLE(Name, Table)                                                      \
  static void fill_table(Table& table);                                                \
  ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t /*version*/, Table* table) { \
    fill_table(*table);                                                                \
    return ZE_RESULT_SUCCESS;                                                          \
  }                                                                                    \
  static void fill_table(Table& table)
