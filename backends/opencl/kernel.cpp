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

Status CpuKernel::set_arguments(const Workspace::Lease& lease) {
  auto index = static_cast<cl_uint>(signature().arguments.size());
  for (const void* pointer : lease.pointers) {
    HFB_CHECK(HFB_CL(clSetKernelArgSVMPointer, handle_.get(), index++, pointer));
  }
  using Numbers = std::array<std::uint64_t, sizeof lease.geometry / sizeof(std::uint64_t)>;
  for (const std::uint64_t number : std::bit_cast<Numbers>(lease.geometry)) {
    HFB_CHECK(HFB_CL(clSetKernelArg, handle_.get(), index++, sizeof number, &number));
  }
  return {};
}

Result<EventHandle> CpuKernel::enqueue(cl_command_queue queue, const Launch& launch, Workspace& workspace) {
  HFB_CHECK(spirv::check_whole_blocks(launch));
  std::array<std::size_t, 3> grid = launch.grid;
  std::array<std::size_t, 3> block{launch.block[0], launch.block[1], launch.block[2]};
  std::optional<Workspace::Lease> lease;
  if (plan_) {
    HFB_TRY(lease, workspace.lease(*plan_, launch));
    grid = {lease->geometry.workers, 1, 1};
    block = {1, 1, 1};
  }
  const Shape shape{block, std::bit_width(std::ranges::max(grid) + 1)};

  const std::lock_guard lock(mutex_);
  HFB_CHECK(set_arguments(launch));
  if (lease) HFB_CHECK(set_arguments(*lease));
  cl_event event = nullptr;
  HFB_CHECK(
      HFB_CL(clEnqueueNDRangeKernel, queue, handle_.get(), 3, nullptr, grid.data(), block.data(), 0, nullptr, &event));
  EventHandle launched(event);
  if (shapes_.insert(shape).second) hold_exit_until_started(retain(event));
  return launched;
}

}  // namespace hfb::opencl
