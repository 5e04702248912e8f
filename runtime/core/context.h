// HIP's state for one device: its streams, their ordering around the null stream, and its settings.
#pragma once

#include <set>

#include "runtime/base/spin_mutex.h"
#include "runtime/core/memory.h"
#include "runtime/core/pool.h"
#include "runtime/core/stream.h"
#include "runtime/device/device.h"

namespace hfb::hip {

// Safe from any thread, and never destroyed.
class Context {
 public:
  static constexpr std::uint32_t kDefaultStackSize = 1024;
  static constexpr std::size_t kDefaultHeapSize = std::size_t{8} << 20;

  explicit Context(Device& device)
      : default_pool(std::make_shared<MemoryPool>(device)),
        graph_pool(std::make_shared<MemoryPool>(device)),
        device_(device) {}

  Device& device() const { return device_; }

  Result<std::shared_ptr<Stream>> null_stream();
  bool is_null_stream(const Stream& stream) const { return &stream == null_stream_.load(); }

  // A stream ends when its last other owner has let go and its work is done, so letting go never waits.
  // `mask` is as for Device::create_masked_queue, or empty for all compute units.
  Result<std::shared_ptr<Stream>> create_stream(unsigned flags, Priority priority = Priority::normal,
                                                const std::vector<bool>& mask = {});

  // A non-blocking one on the program's queue.
  Result<std::shared_ptr<Stream>> adopt_stream(NativeQueue queue, Ownership ownership);

  // For a stream that has just been given a command, and is missing from the sets that it now belongs in.
  void note_work(Stream& stream);

  // Stream::query() for every blocking stream.
  Result<bool> blocking_streams_are_idle();

  // Before a command: the null stream waits for every blocking stream, and a blocking stream for the null stream.
  Status order(Stream& stream);

  // Both wait for every stream, even after one has failed. As with a Stream, only the first reports a failed assert.
  Status synchronize();
  Status wait();

  // Those that hold work which nobody has seen complete, the null stream included. It calls no driver.
  std::vector<std::shared_ptr<Stream>> busy_streams();

  // Whether there may be any. It is safe even after Windows has killed the other threads.
  bool is_busy();

  // Releases some of the abandoned streams and the freed memory whose work is done. It does not wait, and costs no more
  // than what it releases and a constant.
  void collect_finished();

  // For a device that has failed. Memory that was allocated later cannot be in use there. The first caller settles it.
  std::uint32_t last_allocation_before_loss(std::uint32_t newest) {
    std::uint32_t settled = 0;
    return last_allocation_before_loss_.compare_exchange_strong(settled, newest) ? newest : settled;
  }

  // The devices that may use this one's memory. The first two say whether anything changed.
  bool add_peer(Device& peer);
  bool remove_peer(Device& peer);
  std::set<Device*> peers();

  // Puts the settings back to their defaults.
  void reset_settings();

  // The way of waiting is kept to be read back, if one was chosen. Waits always spin briefly and then sleep.
  std::optional<unsigned> flags() const { return flags_; }
  Status set_flags(unsigned flags);

  std::atomic<std::uint32_t> stack_size = kDefaultStackSize;
  std::atomic<std::size_t> heap_size = kDefaultHeapSize;  // only to be read back: the heap grows as it is used
  std::atomic<bool> active = false;                       // whether the device has been used
  PendingFrees pending_frees;                             // of this device's memory

  const std::shared_ptr<MemoryPool> default_pool;
  const std::shared_ptr<MemoryPool> graph_pool;      // behind allocation nodes
  std::atomic<hipMemPool_t> current_pool = nullptr;  // null, or one that has been destroyed, means the default

 private:
  StreamSet& busy_set(const Stream& stream) { return stream.is_blocking() ? busy_blocking_ : busy_; }
  std::shared_ptr<Stream> make_stream(std::unique_ptr<Queue> queue, unsigned flags, Priority priority);
  void release_abandoned_streams();

  Device& device_;
  std::atomic<Stream*> null_stream_ = nullptr;
  std::atomic<std::uint32_t> last_allocation_before_loss_ = 0;
  std::atomic<std::optional<unsigned>> flags_;

  SpinMutex mutex_;          // never held across a call to the backend
  StreamSet busy_;           // the non-blocking streams with work that nobody has seen complete
  StreamSet busy_blocking_;  // the same of the blocking ones
  StreamSet unseen_;         // the blocking streams with work that the null stream has not waited for
  StreamSet::Streams abandoned_;
  std::atomic<bool> may_have_abandoned_ = false;
  std::set<Device*> peers_;
  std::atomic<bool> has_had_peers_ = false;
};

}  // namespace hfb::hip
