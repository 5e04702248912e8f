// The driver's events: what a host thread sleeps on until a GPU interrupts it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "tests/rigs/amd_gpu/common.h"

namespace hfb::sim {

using EventId = u32;

// Thread-safe. The functions that return bool fail when there is no such event.
class Events {
 public:
  static constexpr u32 kLimit = 4096;

  struct Kind {
    bool for_faults;
    bool auto_reset;
  };

  struct Fault {
    Node node;
    Address page;  // hardware reports no more
  };

  // One event of a wait.
  struct Watch {
    EventId id = 0;
    // How often the waiter knew the event to have been set, so that it cannot miss a time. The wait brings this up to
    // date, unless it is zero, for a waiter that does not count.
    u64 age = 0;
    bool fired = false;
    std::optional<Fault> fault;
  };

  enum class Woken { kByEvents, kByTimeout, kNoSuchEvent };

  // Borrows kLimit words that every GPU sees, one for each ID.
  void use_mailboxes(u64* words);

  // Absent once the driver's limit is reached. ROCr then polls its further signals.
  std::optional<EventId> create(Kind kind);
  bool destroy(EventId id);
  bool set(EventId id);
  bool reset(EventId id);
  Woken wait(std::span<Watch> watches, bool for_all, std::chrono::milliseconds timeout);

  // A kernel's or a copy engine's interrupt: sets each event whose mailbox has been written.
  void deliver_mailboxes();

  void raise_memory_fault(Node node, Address address);

 private:
  struct Waiter {
    Watch* watch;
    std::condition_variable* wake;
  };

  struct Event {
    Kind kind;
    bool is_set = false;
    u64 age = 1;
    std::vector<Waiter> waiters;
    std::optional<Fault> fault;
  };

  Event* find(EventId id);
  static void fire(Event& event);
  static void inform(Watch& watch, const Event& event);

  std::mutex mutex_;
  std::vector<std::optional<Event>> events_{1};  // by ID; ROCr takes 0 for none
  std::vector<EventId> free_ids_;
  u64* mailboxes_ = nullptr;
};

}  // namespace hfb::sim
