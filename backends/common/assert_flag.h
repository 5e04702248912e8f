// Device `assert`. SPIR-V cannot trap, so a failed assertion prints its message and sets a variable, which exists only
// in modules that assert. A queue that has launched from such a module reads it at its next synchronisation.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "runtime/base/result.h"

namespace hfb::spirv {

inline constexpr const char* kAssertVariable = "__hfb_assert_failed";

// The variable of one module. Safe from any thread.
class AssertFlag {
 public:
  virtual ~AssertFlag() = default;

  // Reads and clears it, so that one failure is reported once.
  virtual Result<bool> take_assert_flag() = 0;
};

// The flags that some launches may have set. Safe from any thread.
class AssertWatch {
 public:
  using Flags = std::vector<std::shared_ptr<AssertFlag>>;

  explicit AssertWatch(Flags flags = {}) : flags_(std::move(flags)) {}

  void add(std::shared_ptr<AssertFlag> flag);
  Flags copy() const;
  Flags take();

  // For flags that were taken, once the wait for their launches has ended. Errc::kernel_aborted if one is set. Those
  // that a failure leaves unread are watched again.
  Status conclude(const Flags& flags, Status waited = {});

 private:
  mutable std::mutex mutex_;
  Flags flags_;
};

}  // namespace hfb::spirv
