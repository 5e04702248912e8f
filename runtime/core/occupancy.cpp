#include "runtime/core/occupancy.h"

#include <algorithm>

#include "runtime/core/errors.h"

namespace hfb::hip {

// A wave takes all from one SIMD.
std::uint64_t resident_threads(const KernelInfo& kernel, const DeviceInfo& device) {
  constexpr std::uint64_t kScalarGranule = 16;
  const std::uint64_t wave_on_each_simd = std::uint64_t{device.simds_per_unit} * device.warp_size;
  std::uint64_t threads = device.max_threads_per_unit;
  const auto limit_waves = [&](std::uint64_t per_simd) { threads = std::min(threads, per_simd * wave_on_each_simd); };
  if (device.max_waves_per_simd) limit_waves(device.max_waves_per_simd);
  if (kernel.registers && device.registers_per_unit) {
    const std::uint64_t granules = (kernel.registers + device.register_granule - 1) / device.register_granule;
    limit_waves(device.registers_per_unit / wave_on_each_simd / (granules * device.register_granule));
  }
  if (kernel.scalar_registers && device.scalar_registers_per_simd) {
    limit_waves(device.scalar_registers_per_simd / align_up(kernel.scalar_registers, kScalarGranule));
  }
  return threads;
}

int resident_blocks(const KernelInfo& kernel, const DeviceInfo& device, std::uint64_t block_size,
                    std::size_t shared_size) {
  if (block_size > max_block_size(kernel, device)) return 0;
  if (!fits(kernel.static_shared_size, shared_size, device.shared_memory_per_block)) return 0;
  std::uint64_t blocks = resident_threads(kernel, device) / align_up(block_size, std::max(device.warp_size, 1U));
  const std::uint64_t granule = device.shared_memory_granule;
  if (const std::uint64_t shared = kernel.static_shared_size + shared_size) {
    blocks = std::min(blocks, device.shared_memory_per_block / (shared + (granule - shared % granule) % granule));
  }
  return static_cast<int>(std::max<std::uint64_t>(blocks, 1));
}

Status check_cooperative(const Launch& launch, const KernelInfo& kernel, const DeviceInfo& device) {
  if (!device.has_cooperative_launch) {
    return fail(Errc::unsupported, "this device or its driver cannot promise that all blocks of a grid run at once");
  }
  const std::uint64_t block_size = std::uint64_t{launch.block[0]} * launch.block[1] * launch.block[2];
  const auto on_each =
      static_cast<std::uint64_t>(resident_blocks(kernel, device, block_size, launch.dynamic_shared_size));
  if (launch.blocks() <= on_each * device.compute_units) return {};
  return refuse(hipErrorCooperativeLaunchTooLarge, demangle(kernel.name), ": ", launch.blocks(),
                " blocks cannot run at once. Each of the ", device.compute_units, " compute units holds ", on_each,
                '.');
}

}  // namespace hfb::hip
