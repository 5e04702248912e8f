#include "backends/level_zero/kernel.h"

namespace hfb::level_zero {

// Its launches have finished, and what they printed would go with the handle.
GpuKernel::~GpuKernel() {
  if (output_) std::ignore = output_->flush();
}

// Every argument is set each time: the same address may by now belong to another allocation.
Status GpuKernel::set_arguments(const Launch& launch) {
  const auto set_pointer = [&](std::uint32_t index, const void* pointer) -> Status {
    // The driver takes a null pointer only as no value at all.
    const ze_result_t code =
        api().zeKernelSetArgumentValue(handle_.get(), index, sizeof pointer, pointer ? &pointer : nullptr);
    if (code != ZE_RESULT_ERROR_INVALID_ARGUMENT) return check(code, "zeKernelSetArgumentValue");
    return fail(Errc::invalid_argument, "argument ", index + 1, " of ", demangle(info().name), " is ", hex(pointer),
                ", which is not memory that the device can use");
  };
  return for_each_argument(launch, set_pointer, [&](std::uint32_t index, std::size_t size, const void* bytes) {
    return HFB_ZE(zeKernelSetArgumentValue, handle_.get(), index, size, bytes);
  });
}

Status GpuKernel::append_to(CommandChain& chain, const Launch& launch) {
  HFB_CHECK(spirv::check_whole_blocks(launch));
  const auto blocks = [&](std::size_t axis) {
    return static_cast<std::uint32_t>(launch.grid[axis] / launch.block[axis]);
  };
  const ze_group_count_t groups{blocks(0), blocks(1), blocks(2)};

  const std::lock_guard lock(mutex_);
  if (launch.block != block_) {
    block_ = {};
    HFB_CHECK(HFB_ZE(zeKernelSetGroupSize, handle_.get(), launch.block[0], launch.block[1], launch.block[2]));
    block_ = launch.block;
  }
  HFB_CHECK(set_arguments(launch));
  // The host reads what a kernel has printed.
  const Command command{output_ ? Visibility::host : Visibility::device};
  HFB_TRY(SignalPtr signal, chain.append(command, [&](const Link& link) {
    return HFB_ZE(zeCommandListAppendLaunchKernel, link.list, handle_.get(), &groups, link.signal, link.wait_count,
                  link.waits);
  }));
  if (output_) output_->expect(std::move(signal));
  return {};
}

}  // namespace hfb::level_zero
