// Ordered, asynchronous work on one device.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <memory>

#include "runtime/device/module.h"

namespace hfb {

class Device;

// A queue is never held up by one of another priority. The numbers are HIP's.
enum class Priority { high = -1, normal = 0, low = 1 };

// Never used twice in a process.
enum class QueueId : std::uint64_t {};

// The sizes have been checked against the kernel and the device.
struct Launch {
  std::array<std::uint64_t, 3> grid;  // in threads; a multiple of `block` except from hipExtModuleLaunchKernel
  std::array<std::uint32_t, 3> block;
  std::uint32_t dynamic_shared_size = 0;
  std::span<const void* const> arguments;  // the address of each parameter's value, valid for the call only
  std::uint32_t stack_size = 1024;         // for each thread of a kernel whose own need is unknown, as with recursion
};

// One point in a queue. It completes once, when all the work before it has, and then the host can see that work's
// results. It may outlive its queue, and may be dropped while work still waits for it. Safe from any thread.
class Event {
 public:
  virtual ~Event() = default;

  // It only looks, and never waits.
  virtual Result<bool> is_complete() = 0;

  // On return, that work's printf output has been written and its failed asserts are posted to the device.
  virtual Status wait() = 0;

  // When it completed, on a clock that all events of its device share. Only once it is complete.
  virtual Result<std::chrono::nanoseconds> timestamp() = 0;
};

// Stops a queue until it is destroyed, which any thread may do.
class HostFence {
 public:
  virtual ~HostFence() = default;
};

// Commands run in the order given, each seeing the results of those before it. Safe from any thread.
// It is destroyed only when idle or failed.
class Queue {
 public:
  virtual ~Queue() = default;

  QueueId id() const { return id_; }

  // `kernel` belongs to this queue's device.
  virtual Status launch(Kernel& kernel, const Launch& launch) = 0;

  // The two ranges have one size, above 0. Each is ordinary host memory or memory of any device of this backend.
  // Ordinary host memory is done with on return: a source has been read, and a destination is filled.
  virtual Status copy(MutableBytes to, Bytes from) = 0;

  // `to` is memory that the backend knows, not empty, and a whole number of patterns. A pattern has 1, 2 or 4 bytes.
  virtual Status fill(MutableBytes to, Bytes pattern) = 0;

  // Moves pages to a device, or to the host if that is null. `range` is as for Device::advise.
  virtual Status prefetch(Bytes /*range*/, const Device* /*to*/) { return {}; }

  virtual Result<std::shared_ptr<Event>> record() = 0;

  // Later commands wait for `event`, which may come from any device of this backend. The host does not wait.
  virtual Status wait_for(const std::shared_ptr<Event>& event) = 0;

  // Later commands wait for the fence.
  virtual Result<std::unique_ptr<HostFence>> hold() = 0;

  // Waits for every command so far, as Event::wait does. Other threads can submit meanwhile.
  virtual Status synchronize() = 0;

 private:
  static inline constinit std::atomic<std::uint64_t> last_id_ = 0;
  const QueueId id_{++last_id_};
};

}  // namespace hfb
