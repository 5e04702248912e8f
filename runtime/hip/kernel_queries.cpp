// What a program can ask about a kernel: its attributes, its name and its occupancy.

#include "runtime/core/launch.h"
#include "runtime/core/occupancy.h"
#include "runtime/hip/entry.h"
#include "runtime/hip/properties.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

hipError_t on_kernel(const char* call, const void* handle, auto body) {
  return entry(call, [&](Session& session) -> Status {
    Device& device = session.current().device();
    HFB_TRY(const Loaded<Kernel*> kernel, find_kernel(session, handle, device));
    return body(kernel.value->info(), device.info());
  });
}

hipFuncAttributes attributes_of(const KernelInfo& kernel, const DeviceInfo& device) {
  hipFuncAttributes attributes{};
  attributes.localSizeBytes = kernel.private_size;
  attributes.sharedSizeBytes = kernel.static_shared_size;
  attributes.maxDynamicSharedSizeBytes = static_cast<int>(
      device.shared_memory_per_block - std::min(kernel.static_shared_size, device.shared_memory_per_block));
  attributes.maxThreadsPerBlock = static_cast<int>(max_block_size(kernel, device));
  attributes.numRegs = static_cast<int>(kernel.registers);
  const std::array<int, 3> version = version_of(device);
  attributes.binaryVersion = attributes.ptxVersion = version[0] * 10 + version[1];
  return attributes;
}

// The one flag concerns a cache setting that no device of ours has.
Status check_occupancy_flags(unsigned flags) {
  return require(flags == hipOccupancyDefault || flags == hipOccupancyDisableCachingOverride, "unknown flags");
}

hipError_t active_blocks(const char* call, int* blocks, const void* handle, int block_size, size_t shared_size,
                         unsigned flags = hipOccupancyDefault) {
  return on_kernel(call, handle, [&](const KernelInfo& kernel, const DeviceInfo& device) -> Status {
    HFB_CHECK(check_occupancy_flags(flags));
    HFB_CHECK(require(block_size > 0, "the block size must be above 0"));
    return store(blocks, resident_blocks(kernel, device, static_cast<std::uint64_t>(block_size), shared_size));
  });
}

// The largest block that can launch, and as many of them as the device holds at once.
hipError_t best_block(const char* call, int* grid_size, int* block_size, const void* handle, size_t shared_size,
                      int limit, unsigned flags = hipOccupancyDefault) {
  return on_kernel(call, handle, [&](const KernelInfo& kernel, const DeviceInfo& device) -> Status {
    HFB_CHECK(check_occupancy_flags(flags));
    std::uint64_t size = max_block_size(kernel, device);
    if (limit > 0) size = std::min(size, static_cast<std::uint64_t>(limit));
    if (const std::uint64_t threads = resident_threads(kernel, device)) size = std::min(size, threads);
    HFB_CHECK(store(block_size, static_cast<int>(size)));
    return store(grid_size,
                 resident_blocks(kernel, device, size, shared_size) * static_cast<int>(device.compute_units));
  });
}

hipError_t accept_hint(const char* call, const void* kernel, bool is_known) {
  return on_kernel(call, kernel,
                   [&](const KernelInfo&, const DeviceInfo&) { return require(is_known, "unknown setting"); });
}

}  // namespace

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void* kernel) {
  return on_kernel(__func__, kernel, [&](const KernelInfo& info, const DeviceInfo& device) {
    return store(attributes, attributes_of(info, device));
  });
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
  if (!function) return entry(__func__, [] { return Status(fail(Errc::invalid_handle, "the function is null")); });
  return on_kernel(__func__, function, [&](const KernelInfo& info, const DeviceInfo& device) -> Status {
    const hipFuncAttributes all = attributes_of(info, device);
    switch (attribute) {
      case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return store(value, all.maxThreadsPerBlock);
      case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return store(value, static_cast<int>(all.sharedSizeBytes));
      case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return store(value, static_cast<int>(all.localSizeBytes));
      case HIP_FUNC_ATTRIBUTE_NUM_REGS: return store(value, all.numRegs);
      case HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return store(value, all.maxDynamicSharedSizeBytes);
      case HIP_FUNC_ATTRIBUTE_PTX_VERSION: return store(value, all.ptxVersion);
      case HIP_FUNC_ATTRIBUTE_BINARY_VERSION: return store(value, all.binaryVersion);
      case HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
      case HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA:
      case HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return store(value, 0);
      case HIP_FUNC_ATTRIBUTE_MAX: break;
    }
    return fail(Errc::invalid_argument, "unknown attribute");
  });
}

// A kernel can always have all the shared memory there is, so there is only something to check.
hipError_t hipFuncSetAttribute(const void* kernel, hipFuncAttribute attribute, int value) {
  return on_kernel(__func__, kernel, [&](const KernelInfo& info, const DeviceInfo& device) {
    if (attribute == hipFuncAttributeMaxDynamicSharedMemorySize) {
      return require(value >= 0 && value <= attributes_of(info, device).maxDynamicSharedSizeBytes,
                     "the device does not have that much shared memory");
    }
    return require(attribute == hipFuncAttributePreferredSharedMemoryCarveout && value >= -1 && value <= 100,
                   "the attribute is unknown, or its value is neither -1 nor a percentage");
  });
}

hipError_t hipFuncSetCacheConfig(const void* kernel, hipFuncCache_t config) {
  return accept_hint(__func__, kernel, config <= hipFuncCachePreferEqual);
}

hipError_t hipFuncSetSharedMemConfig(const void* kernel, hipSharedMemConfig config) {
  return accept_hint(__func__, kernel, config <= hipSharedMemBankSizeEightByte);
}

const char* hipKernelNameRef(hipFunction_t function) {
  const char* name = nullptr;
  on_kernel(__func__, function,
            [&](const KernelInfo& info, const DeviceInfo&) { return store(&name, info.name.c_str()); });
  return name;
}

const char* hipKernelNameRefByPtr(const void* kernel, hipStream_t) {
  return hipKernelNameRef(static_cast<hipFunction_t>(const_cast<void*>(kernel)));
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_size,
                                                        size_t shared_size) {
  return active_blocks(__func__, blocks, kernel, block_size, shared_size);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int block_size,
                                                                 size_t shared_size, unsigned flags) {
  return active_blocks(__func__, blocks, kernel, block_size, shared_size, flags);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t function, int block_size,
                                                              size_t shared_size) {
  return active_blocks(__func__, blocks, function, block_size, shared_size);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, hipFunction_t function,
                                                                       int block_size, size_t shared_size,
                                                                       unsigned flags) {
  return active_blocks(__func__, blocks, function, block_size, shared_size, flags);
}

// A number of blocks that can never be resident together is lowered to one that can.
hipError_t hipOccupancyAvailableDynamicSMemPerBlock(size_t* shared_size, const void* kernel, int blocks,
                                                    int block_size) {
  return on_kernel(__func__, kernel, [&](const KernelInfo& info, const DeviceInfo& device) -> Status {
    HFB_CHECK(require(blocks > 0 && block_size > 0, "the number of blocks and their size must be above 0"));
    const int resident = std::min(blocks, resident_blocks(info, device, static_cast<std::uint64_t>(block_size), 0));
    HFB_CHECK(require(resident > 0, "the kernel cannot be launched with blocks of that size"));
    const size_t rest = device.shared_memory_per_block / static_cast<unsigned>(resident) - info.static_shared_size;
    return store(shared_size, rest - rest % device.shared_memory_granule);
  });
}

hipError_t hipOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, const void* kernel, size_t shared_size,
                                             int block_size_limit) {
  return best_block(__func__, grid_size, block_size, kernel, shared_size, block_size_limit);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, hipFunction_t function,
                                                   size_t shared_size, int block_size_limit) {
  return best_block(__func__, grid_size, block_size, function, shared_size, block_size_limit);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSizeWithFlags(int* grid_size, int* block_size, hipFunction_t function,
                                                            size_t shared_size, int block_size_limit, unsigned flags) {
  return best_block(__func__, grid_size, block_size, function, shared_size, block_size_limit, flags);
}
