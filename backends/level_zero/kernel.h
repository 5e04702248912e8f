// One kernel of a module on a GPU.
#pragma once

#include <functional>
#include "backends/level_zero/device.h"
#include "backends/spirv/loaded_module.h"

namespace hfb::level_zero {

// Where a kernel finds the arguments that are too large to be passed directly. One serves a whole chain, since the next
// copy into it comes after the kernel that reads it. Safe from any thread.
class ArgumentBuffer {
 public:
  using Storage = std::shared_ptr<const void>;

  // Appends a copy of `arguments` into the buffer, and lets `launch` append the command that uses it.
  Status fill(Gpu& gpu, CommandChain& chain, std::vector<std::byte> arguments,
              const std::function<Status(const Storage&)>& launch);

 private:
  std::mutex mutex_;
  std::shared_ptr<void> storage_;
  std::size_t size_ = 0;
};

// Safe from any thread.
class GpuKernel final : public spirv::LoadedKernel {
 public:
  struct Traits {
    bool prints;
    bool follows_pointers;
  };

  GpuKernel(Gpu& gpu, KernelInfo info, spirv::Signature signature, KernelHandle handle,
            std::shared_ptr<AssertFlag> flag, Traits traits);
  ~GpuKernel() override;

  // Refuses what the GPU could not run. The result is for append_to.
  Result<Command> prepare(const Launch& launch) const;
  Status append_to(CommandChain& chain, ArgumentBuffer& buffer, const Launch& launch, Command command);

  // The arguments, each at its parameter's offset.
  std::vector<std::byte> pack(const Launch& launch) const;

 private:
  // Whether it points into memory that the GPU does not own.
  Result<bool> check_pointer(std::uint32_t index, const void* pointer) const;
  Error unusable(std::uint32_t index, const void* pointer, std::string_view why) const;

  // `block` is null unless the kernel takes its arguments in one.
  Status set_arguments(const Launch& launch, const void* block);
  Status append_launch(CommandChain& chain, const Launch& launch, Command command, const void* block);

  Gpu& gpu_;
  Traits traits_;
  bool takes_block_;
  std::mutex mutex_;  // the handle holds the arguments and block size, from the first setter until the append
  KernelHandle handle_;
  std::array<std::uint32_t, 3> group_size_{};  // as last set, since that makes the driver lay out every thread's id
};

}  // namespace hfb::level_zero
