// Modules and kernels on a CPU engine.
#pragma once

#include <set>

#include "backends/opencl/engine.h"
#include "backends/spirv/assert_flag.h"
#include "runtime/device/queue.h"
#include "runtime/format/spirv_interface.h"

namespace hfb::opencl {

// Rewrites and builds SPIR-V.
Result<std::unique_ptr<Module>> load_module(Engine& engine, Bytes spirv, std::uint32_t max_block_size);

class CpuKernel final : public Kernel {
 public:
  CpuKernel(KernelInfo info, spirv::Signature signature, KernelHandle handle, std::shared_ptr<spirv::AssertFlag> flag)
      : Kernel(std::move(info)),
        assert_flag_(std::move(flag)),
        signature_(std::move(signature)),
        handle_(std::move(handle)) {}

  // Safe from any thread.
  Status enqueue(cl_command_queue queue, const Launch& launch);

  // Null unless the module asserts.
  const std::shared_ptr<spirv::AssertFlag>& assert_flag() const { return assert_flag_; }

 private:
  // What an engine may compile a kernel afresh for: the block, and the magnitude of the grid.
  using Shape = std::pair<std::array<std::uint32_t, 3>, unsigned>;

  Status set_arguments(const Launch& launch);

  std::shared_ptr<spirv::AssertFlag> assert_flag_;
  spirv::Signature signature_;
  std::mutex mutex_;  // the handle holds the arguments, from the first setter until the launch is queued
  KernelHandle handle_;
  std::set<Shape> shapes_;
};

}  // namespace hfb::opencl
