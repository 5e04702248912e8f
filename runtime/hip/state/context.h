// HIP's state for one device: its streams, their ordering around the null stream, and its settings.
#pragma once

#include <set>

#include "runtime/device/device.h"
#include "runtime/hip/state/stream.h"

namespace hfb::hip {

// Safe from any thread, and never destroyed.
class Context {
 public:
  static constexpr std::uint32_t kDefaultStackSize = 1024;
  static constexpr std::size_t kDefaultHeapSize = std::size_t{8} << 20;

  explicit Context(Device& device) : device_(device) {}

  Device& device() const { return device_; }

  Result<std::shared_ptr<Stream>> null_stream();
  bool is_null_stream(const Stream& stream) const { return &stream == null_stream_.load(); }

  // A stream ends when its last other owner has let go and its work is done, so letting go never waits.
  Result<std::shared_ptr<Stream>> create_stream(unsigned flags, Priority priority = Priority::normal);

  // All but the null stream.
  std::vector<std::shared_ptr<Stream>> streams();

  // Before a command: the null stream waits for every blocking stream, and a blocking stream for the null stream.
  Status order(Stream& stream);

  Status synchronize();

  // Those that hold work which nobody has seen complete, the null stream included. It calls no driver.
  std::vector<std::shared_ptr<Stream>> busy_streams();

  // Whether there may be any. It is safe even after Windows has killed the other threads.
  bool is_busy();

  // Keeps the memory until the event is complete.
  void free_after(std::shared_ptr<Event> event, std::shared_ptr<Memory> memory);

  // Waits for all that is kept so, and frees it.
  Status finish_frees();

  // Releases the abandoned streams and the freed memory whose work is done. It does not wait.
  void tidy();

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
  KeptFailure unreported;                                 // the next synchronize() returns it

 private:
  struct PendingFree {
    std::shared_ptr<Event> after;
    std::shared_ptr<Memory> memory;
  };

  Device& device_;
  std::atomic<Stream*> null_stream_ = nullptr;
  std::atomic<bool> has_streams_ = false;
  std::atomic<std::optional<unsigned>> flags_;

  std::mutex mutex_;  // never held across a call to the backend
  std::vector<std::shared_ptr<Stream>> streams_;
  std::vector<PendingFree> pending_frees_;
  std::set<Device*> peers_;
};

}  // namespace hfb::hip
