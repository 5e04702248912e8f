// Ordered, asynchronous work on one device.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <memory>

#include "runtime/device/module.h"
#include "runtime/device/rows.h"
#include "runtime/device/word_relation.h"

namespace hfb {

class Device;

// A queue is never held up by one of another priority. The numbers are HIP's.
enum class Priority { high = -1, normal = 0, low = 1 };

// Never used twice in a process.
enum class QueueId : std::uint64_t {};

// A cooperative grid's place among those that one call launches on several devices.
struct GridGroup {
  std::byte* barrier;  // 8 bytes of fine-grained host memory that all of them share, and that start as zeros
  std::uint32_t rank, count;
  std::uint64_t threads_before, threads;  // in the grids of lower rank, and in all
};

// The sizes have been checked against the kernel and the device.
struct Launch {
  std::array<std::uint64_t, 3> grid;  // in threads; a multiple of `block` except from hipExtModuleLaunchKernel
  std::array<std::uint32_t, 3> block;
  std::uint32_t dynamic_shared_size = 0;
  std::span<const void* const> arguments;  // the address of each parameter's value, valid for the call only
  std::uint32_t stack_size = 1024;         // for each thread of a kernel whose own need is unknown, as with recursion

  // Only for a device with `has_cooperative_launch`. All the blocks fit it at once, and may wait for each other.
  bool is_cooperative = false;
  const GridGroup* group = nullptr;  // valid for the call only

  // UINT64_MAX if there are more.
  std::uint64_t blocks() const {
    std::uint64_t count = 1;
    for (std::size_t axis = 0; axis < grid.size(); ++axis) {
      if (__builtin_mul_overflow(count, (grid.at(axis) - 1) / block.at(axis) + 1, &count)) return UINT64_MAX;
    }
    return count;
  }
};

// A test of a word of 4 or 8 bytes in memory.
struct WordTest {
  Bytes word;
  WordRelation relation;
  std::uint64_t value, mask;
};

// Commands that are prepared once, and can then be run many times on any queue of their device. It borrows the kernels.
class Batch {
 public:
  virtual ~Batch() = default;

  // Each is like its namesake in Queue. False means that a batch cannot hold the command, and is unchanged.
  virtual Result<bool> launch(Kernel& kernel, const Launch& launch) = 0;
  virtual Result<bool> copy(const Rows& to, const Rows& from, Shape shape) = 0;
  virtual Result<bool> fill(const Rows& to, Shape shape, Bytes pattern) = 0;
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

  // It lasts as long as this object. It may have to wait for the host fences before it.
  virtual Result<NativeEvent> native_handle() { return fail(Errc::unsupported, "the driver does not know this event"); }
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

  // The shape is not empty. Each end is ordinary host memory or memory of any device of this backend.
  // Ordinary host memory is done with on return: a source has been read, and a destination is filled.
  virtual Status copy(const Rows& to, const Rows& from, Shape shape) = 0;

  // `to` is memory that the backend knows, and each row is a whole number of aligned patterns of 1, 2 or 4 bytes.
  virtual Status fill(const Rows& to, Shape shape, Bytes pattern) = 0;

  // Runs a batch of this queue's device, and then does as record().
  virtual Result<std::shared_ptr<Event>> run(const Batch& /*batch*/) { return fail(Errc::unsupported, "no batches"); }

  // Later commands wait until the test passes. Only on a device with `waits_for_words`.
  virtual Status wait_until(const WordTest& /*test*/) { return fail(Errc::unsupported, "no waiting for words"); }

  // Moves pages to a device, or to the host if that is null. `range` is as for Device::advise.
  virtual Status prefetch(Bytes /*range*/, const Device* /*to*/) { return {}; }

  virtual Result<std::shared_ptr<Event>> record() = 0;

  // Later commands wait for `event`, which may come from any device of this backend. The host does not wait.
  virtual Status wait_for(const std::shared_ptr<Event>& event) = 0;

  // Later commands wait for the fence.
  virtual Result<std::unique_ptr<HostFence>> hold() = 0;

  // Waits for every command so far, as Event::wait does. Other threads can submit meanwhile.
  virtual Status synchronize() = 0;

  // The driver's queue, once that holds every command so far. From now on the program may add commands to it, which
  // count as this queue's own for order, for record() and for synchronize().
  virtual Result<NativeQueue> share() = 0;

 private:
  static inline constinit std::atomic<std::uint64_t> last_id_ = 0;
  const QueueId id_{++last_id_};
};

}  // namespace hfb
