// The driver's events: what a host thread sleeps on until a GPU interrupts it.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "tests/rigs/amd_gpu/common.h"
#include "tests/rigs/amd_gpu/thunk.h"

namespace hfb::sim {

// Thread-safe. It owns every event, and ROCr holds them by pointer.
class Events {
 public:
  Events();
  ~Events();

  // Null once the driver's limit is reached. ROCr then polls its further signals.
  HsaEvent* create(HSA_EVENTTYPE type, bool manual_reset, bool is_set);
  void destroy(HsaEvent& event);

  // Does nothing if the event has been destroyed.
  void set(HSA_EVENTID id);

  // False on timeout.
  bool wait(std::span<HsaEvent* const> events, bool for_all, std::chrono::milliseconds timeout);

  // A kernel's interrupt: sets each event whose mailbox has been written.
  void deliver_mailboxes();

  void raise_memory_fault(Node node, Address address);

 private:
  struct Event;
  struct Waiter;

  static constexpr u32 kLimit = 4096;

  static void set_locked(Event& event);

  std::mutex mutex_;
  std::vector<std::unique_ptr<Event>> events_;  // by ID
  std::vector<HSA_EVENTID> free_ids_;
  std::span<u64> mailboxes_;  // by ID, in memory that every GPU sees
};

}  // namespace hfb::sim
