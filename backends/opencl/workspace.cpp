#include "backends/opencl/workspace.h"

#include <algorithm>
#include <atomic>

#include "runtime/base/aligned_memory.h"

namespace hfb::opencl {
namespace {

// Programs choose hipLimitStackSize for a GPU, whose frames are smaller. Pages that are not reached cost nothing.
constexpr std::uint64_t kStackAllowance = 32;

// Workers take blocks in batches, to meet less often at their counter. Several each keep them finishing together.
constexpr std::uint64_t kFewestBatches = 8;
constexpr std::uint64_t kLargestBatch = 256;

constexpr std::uint64_t kAlignment = spirv::kThreadMemoryAlignment;

}  // namespace

Workspace::Workspace(const DeviceInfo& device)
    : most_workers_(std::max(device.compute_units, 1U)), largest_size_(device.total_memory / 2) {}

Result<Workspace::Lease> Workspace::lease(const spirv::BlockPlan& plan, const Launch& launch) {
  spirv::BlockGeometry geometry{};
  std::uint64_t threads = 1;
  std::uint64_t blocks = 1;
  for (std::size_t axis = 0; axis < launch.block.size(); ++axis) {
    threads *= geometry.block[axis] = launch.block[axis];
    geometry.blocks[axis] = launch.grid[axis] / launch.block[axis];
    if (__builtin_mul_overflow(blocks, geometry.blocks[axis], &blocks)) {
      return fail(Errc::invalid_configuration, "the grid has too many blocks to count");
    }
  }
  if (plan.largest_frame != 0) {
    // The odd size keeps the threads' frames in different sets of the cache.
    geometry.stack_size =
        align_up(kStackAllowance * launch.stack_size + plan.largest_frame, 2 * kAlignment) + kAlignment;
  }
  geometry.value_share = align_up(plan.value_size * spirv::kValueArrayLength, kAlignment);
  geometry.variable_share = align_up(plan.variable_size * threads, kAlignment) + geometry.stack_size * threads;
  const std::uint64_t share = geometry.value_share + geometry.variable_share;
  geometry.workers = std::min({blocks, most_workers_, largest_size_ / share});
  if (geometry.workers == 0) {
    return fail(Errc::invalid_configuration, "the local variables of a block of ", threads, " threads take ", share,
                " bytes, which is more than half of the memory");
  }
  geometry.batch = std::clamp<std::uint64_t>(blocks / (geometry.workers * kFewestBatches), 1, kLargestBatch);

  std::unique_lock lock(mutex_);
  HFB_CHECK(reserve(geometry.workers * share));
  const auto* values = static_cast<const std::byte*>(memory_.get());
  return Lease{std::move(lock), {&workers_, values, values + geometry.workers * geometry.value_share}, geometry};
}

// It at least doubles, so what is kept for earlier launches adds up to less than the new memory.
Status Workspace::reserve(std::uint64_t size) {
  if (size <= size_) return {};
  size = std::clamp(2 * size_, size, largest_size_);
  std::shared_ptr<void> grown = allocate_aligned(size, kAlignment);
  if (!grown) return fail(Errc::out_of_memory, "cannot allocate ", size, " bytes for the local variables of a kernel");
  if (memory_) outgrown_.push_back(memory_);
  memory_ = std::move(grown);
  size_ = size;
  return {};
}

}  // namespace hfb::opencl
