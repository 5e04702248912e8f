// One kernel of a module on a CPU driver.
#pragma once

#include <set>

#include "backends/opencl/api.h"
#include "backends/opencl/workspace.h"
#include "backends/spirv/loaded_module.h"

namespace hfb::opencl {

class CpuKernel final : public spirv::LoadedKernel {
 public:
  CpuKernel(KernelInfo info, spirv::Signature signature, KernelHandle handle, std::shared_ptr<AssertFlag> flag,
            std::optional<spirv::BlockPlan> plan)
      : LoadedKernel(std::move(info), std::move(signature), std::move(flag)), handle_(std::move(handle)), plan_(plan) {}

  bool may_overflow_stack() const { return plan_ && plan_->largest_frame != 0; }

  // Returns the launch's event. Safe from any thread.
  Result<EventHandle> enqueue(cl_command_queue queue, const Launch& launch, Workspace& workspace);

 private:
  // What a driver may compile a kernel afresh for: the block, and the magnitude of the grid.
  using Shape = std::pair<std::array<std::size_t, 3>, unsigned>;

  Status set_arguments(const Launch& launch);
  Status set_arguments(const Workspace::Lease& lease);

  std::mutex mutex_;  // the handle holds the arguments, from the first setter until the launch is queued
  KernelHandle handle_;
  std::optional<spirv::BlockPlan> plan_;  // if we schedule its threads
  std::set<Shape> shapes_;
};

}  // namespace hfb::opencl
