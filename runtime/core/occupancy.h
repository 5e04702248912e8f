// How much of a kernel a device holds at once.
#pragma once

#include "runtime/device/device.h"

namespace hfb::hip {

// The smaller of the kernel's and the device's limit.
inline std::uint32_t max_block_size(const KernelInfo& kernel, const DeviceInfo& device) {
  return kernel.max_block_size ? std::min(kernel.max_block_size, device.max_block_size) : device.max_block_size;
}

// How many threads of the kernel one compute unit has room and registers for.
std::uint64_t resident_threads(const KernelInfo& kernel, const DeviceInfo& device);

// How many blocks fit one compute unit. 0 if none can launch.
int resident_blocks(const KernelInfo& kernel, const DeviceInfo& device, std::uint64_t block_size,
                    std::size_t shared_size);

// Blocks that wait for one that cannot start would wait for ever, so all must fit the device together.
Status check_cooperative(const Launch& launch, const KernelInfo& kernel, const DeviceInfo& device);

}  // namespace hfb::hip
