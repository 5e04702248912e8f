// One kernel of a module on a GPU.
#pragma once

#include "backends/level_zero/command_chain.h"
#include "backends/spirv/described_kernel.h"

namespace hfb::level_zero {

class GpuKernel final : public spirv::DescribedKernel {
 public:
  // `output` is null unless the module prints.
  GpuKernel(KernelInfo info, spirv::Signature signature, KernelHandle handle, std::shared_ptr<spirv::AssertFlag> flag,
            PrintedOutput* output)
      : DescribedKernel(std::move(info), std::move(signature), std::move(flag)),
        output_(output),
        handle_(std::move(handle)) {}
  ~GpuKernel() override;

  // Safe from any thread.
  Status append_to(CommandChain& chain, const Launch& launch);

 private:
  Status set_arguments(const Launch& launch);

  PrintedOutput* output_;
  std::mutex mutex_;  // the handle holds the arguments and block size, from the first setter until the append
  KernelHandle handle_;
  std::array<std::uint32_t, 3> block_{};  // as last set, since setting it makes the driver lay out every thread's id
};

}  // namespace hfb::level_zero
