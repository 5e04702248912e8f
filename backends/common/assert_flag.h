// Device `assert`. SPIR-V cannot trap, so a failed assertion prints its message and sets a variable, which exists only
// in modules that assert. A queue that has launched from such a module reads it at its next synchronisation.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "runtime/device/failed_asserts.h"

namespace hfb {

inline constexpr const char* kAssertVariable = "__hfb_assert_failed";

// The variable of one module. Safe from any thread.
class AssertFlag {
 public:
  virtual ~AssertFlag() = default;

  // Reads and clears it, so that one failure is reported once.
  virtual Result<bool> take_assert_flag() = 0;

  virtual const char* failure() const { return "an assertion failed in a kernel"; }
};

// The flags that some launches of one queue may have set. Safe from any thread.
class AssertWatch {
 public:
  using Flags = std::vector<std::shared_ptr<AssertFlag>>;

  AssertWatch(FailedAsserts& failures, QueueId queue) : failures_(failures), queue_(queue) {}

  // For an event, which watches the launches before it.
  AssertWatch(const AssertWatch& other);

  void add(std::shared_ptr<AssertFlag> flag);
  Flags take();

  // For flags that were taken, once the wait for their launches has ended. Those that are set are posted to the
  // device, and those that a failure leaves unread are watched again.
  Status conclude(const Flags& flags, Status waited = {});

 private:
  FailedAsserts& failures_;
  QueueId queue_;
  mutable std::mutex mutex_;
  Flags flags_;
};

}  // namespace hfb
