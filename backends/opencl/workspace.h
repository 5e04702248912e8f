// The memory in which kernels that we schedule keep their threads. A queue runs one kernel at a time, so each has one.
#pragma once

#include "backends/common/assert_flag.h"
#include "backends/spirv/threads/block_plan.h"
#include "runtime/device/device_info.h"
#include "runtime/device/queue.h"

namespace hfb::opencl {

// It grows to what the launches need. Safe from any thread.
class Workspace final : public AssertFlag {
 public:
  // What a kernel takes after its own arguments. It is good for a launch that is queued while the lease is held.
  struct Lease {
    std::unique_lock<std::mutex> lock;
    std::array<const void*, 3> pointers;
    spirv::BlockGeometry geometry;
  };

  explicit Workspace(const DeviceInfo& device);

  // Fails if there is no room for even one block.
  Result<Lease> lease(const spirv::BlockPlan& plan, const Launch& launch);

  // It is set once a thread has run out of stack.
  Result<bool> take_assert_flag() override { return std::atomic_ref(workers_.stack_overflowed).exchange(0) != 0; }
  const char* failure() const override {
    return "a thread of a recursive kernel ran out of stack; raise hipLimitStackSize with hipDeviceSetLimit";
  }

 private:
  Status reserve(std::uint64_t size);

  std::uint64_t most_workers_;
  std::uint64_t largest_size_;
  spirv::Workers workers_{};
  std::mutex mutex_;
  std::shared_ptr<void> memory_;
  std::vector<std::shared_ptr<void>> outgrown_;
  std::uint64_t size_ = 0;
};

}  // namespace hfb::opencl
