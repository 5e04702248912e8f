#include "backends/opencl/kernel.h"

#include <algorithm>
#include <bit>

#include "backends/opencl/exit_guard.h"

namespace hfb::opencl {

Status CpuKernel::set_arguments(const Launch& launch) {
  const auto set_pointer = [&](cl_uint index, const void* pointer) {
    return HFB_CL(clSetKernelArgSVMPointer, handle_.get(), index, pointer);
  };
  return for_each_argument(launch, set_pointer, [&](cl_uint index, std::size_t size, const void* bytes) {
    return HFB_CL(clSetKernelArg, handle_.get(), index, size, bytes);
  });
}

Result<EventHandle> CpuKernel::enqueue(cl_command_queue queue, const Launch& launch) {
  HFB_CHECK(spirv::check_whole_blocks(launch));
  const std::array<std::size_t, 3> block{launch.block[0], launch.block[1], launch.block[2]};
  const Shape shape{launch.block, std::bit_width(std::ranges::max(launch.grid) + 1)};

  const std::lock_guard lock(mutex_);
  HFB_CHECK(set_arguments(launch));
  cl_event event = nullptr;
  HFB_CHECK(HFB_CL(clEnqueueNDRangeKernel, queue, handle_.get(), 3, nullptr, launch.grid.data(), block.data(), 0,
                   nullptr, &event));
  EventHandle launched(event);
  if (shapes_.insert(shape).second) hold_exit_until_started(retain(event));
  return launched;
}

}  // namespace hfb::opencl
