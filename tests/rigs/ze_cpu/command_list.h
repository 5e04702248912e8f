// An asynchronous immediate command list that uses all the freedom that the API gives it.
//
// Commands linger until the host waits, or for a moment, and then the newest one that may run goes first. Only events
// and barriers keep an order, unless the list was made to. As in Intel's driver, a device's lists of one priority share
// a hardware queue, so a command that waits for the host stops the later ones of them all.
#pragma once

#include <deque>
#include <functional>
#include <thread>

#include "tests/rigs/ze_cpu/driver.h"

namespace hfb::ze_cpu {

struct Command {
  // `start` runs with the driver's lock held, and `finish` after it without. Either may be empty.
  std::function<void(Queue&)> start;
  std::function<void(Queue&)> finish;
  bool is_barrier = false;
  std::vector<Resource*> resources;
  ze_event_handle_t signal = nullptr;
  std::vector<ze_event_handle_t> waits;
  std::uint64_t number = 0;  // among those of all lists
};

class CommandList {
 public:
  using HardwareQueue = std::pair<ze_device_handle_t, ze_command_queue_priority_t>;

  CommandList(std::unique_ptr<Queue> queue, HardwareQueue hardware, bool is_in_order)
      : queue_(std::move(queue)), hardware_(hardware), is_in_order_(is_in_order) {}
  ~CommandList();

  // These need the driver's lock. `wait` returns whether every command has finished.
  void append(Command command);
  bool wait(std::unique_lock<std::mutex>& lock, std::uint64_t nanoseconds);
  void wake() { wake_.notify_one(); }

 private:
  void work();
  std::deque<Command>::iterator choose();
  bool is_behind_a_stall(const Command& command) const;
  void run(const Command& command, std::unique_lock<std::mutex>& lock);

  std::unique_ptr<Queue> queue_;
  HardwareQueue hardware_;
  bool is_in_order_;
  std::deque<Command> pending_;
  unsigned unfinished_ = 0;
  bool closing_ = false;
  bool has_worker_ = false;
  std::condition_variable wake_;
  std::thread worker_;
  Counted counted_;
};

}  // namespace hfb::ze_cpu
