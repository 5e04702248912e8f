// Modules and kernels on a GPU.
#pragma once

#include "backends/level_zero/gpu.h"
#include "backends/spirv/assert_flag.h"
#include "runtime/device/device.h"
#include "runtime/format/spirv_interface.h"

namespace hfb::level_zero {

Result<std::unique_ptr<Module>> load_module(Gpu& gpu, const ModuleSource& source, std::uint32_t max_block_size);

class GpuKernel final : public Kernel {
 public:
  // `output` is null unless the module prints.
  GpuKernel(KernelInfo info, spirv::Signature signature, KernelHandle handle, std::shared_ptr<spirv::AssertFlag> flag,
            PrintedOutput* output)
      : Kernel(std::move(info)),
        assert_flag_(std::move(flag)),
        output_(output),
        signature_(std::move(signature)),
        handle_(std::move(handle)) {}
  ~GpuKernel() override;

  // Safe from any thread.
  Status append_to(CommandChain& chain, const Launch& launch);

  // Null unless the module asserts.
  const std::shared_ptr<spirv::AssertFlag>& assert_flag() const { return assert_flag_; }

 private:
  Status set_arguments(const Launch& launch);

  std::shared_ptr<spirv::AssertFlag> assert_flag_;  // it owns the module, which must outlive the handle
  PrintedOutput* output_;
  spirv::Signature signature_;
  std::mutex mutex_;  // the handle holds the arguments and block size, from the first setter until the append
  KernelHandle handle_;
  std::array<std::uint32_t, 3> block_{};  // as last set, since setting it makes the driver lay out every thread's id
};

}  // namespace hfb::level_zero
