// An asynchronous immediate command list that uses all the freedom that the API gives it.
//
// Commands linger until the host waits, or for a moment, and then the newest one that may run goes first. Only events
// and barriers keep an order.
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
};

class CommandList {
 public:
  explicit CommandList(std::unique_ptr<Queue> queue) : queue_(std::move(queue)), worker_([this] { work(); }) {}
  ~CommandList();

  // Both need the driver's lock.
  void append(Command command);
  void wake() { wake_.notify_one(); }

 private:
  void work();
  std::deque<Command>::iterator choose();
  void run(const Command& command, std::unique_lock<std::mutex>& lock);

  std::unique_ptr<Queue> queue_;
  std::deque<Command> pending_;
  unsigned unfinished_ = 0;
  bool closing_ = false;
  std::condition_variable wake_;
  std::thread worker_;
};

}  // namespace hfb::ze_cpu
