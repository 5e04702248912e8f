// What a program can ask about a device.

#include "runtime/hip/properties.h"

#include <climits>
#include <cstdio>

#include "runtime/format/amdgpu/processors.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

int to_int(std::uint64_t value) { return static_cast<int>(std::min<std::uint64_t>(value, INT_MAX)); }

void copy_text(std::span<char> field, std::string_view text) { field[text.copy(field.data(), field.size() - 1)] = 0; }

// The first that has a name. A Level Zero device leaves the naming of its native target to the driver.
const TargetId& main_target(const DeviceInfo& info) {
  const TargetId& first = info.targets.accepted.front();
  return first.processor.empty() ? info.targets.accepted.back() : first;
}

hipDeviceArch_t features_of(const DeviceInfo& info) {
  hipDeviceArch_t arch{};
  arch.hasGlobalInt32Atomics = arch.hasSharedInt32Atomics = 1;
  arch.hasGlobalInt64Atomics = arch.hasSharedInt64Atomics = 1;
  arch.hasGlobalFloatAtomicExch = arch.hasSharedFloatAtomicExch = arch.hasFloatAtomicAdd = 1;
  arch.hasWarpVote = arch.hasWarpBallot = arch.hasWarpShuffle = 1;
  arch.hasThreadFenceSystem = arch.has3dGrid = 1;
  arch.hasDoubles = info.has_doubles;
  return arch;
}

void add_texture_limits(const TextureLimits& limits, hipDeviceProp_t& out) {
  const int side = to_int(limits.side);
  const int slices = to_int(limits.slices);
  out.maxTexture1DLinear = out.maxTexture1DMipmap = to_int(limits.buffer_bytes);
  out.maxTexture1D = out.maxSurface1D = side;
  constexpr int kLargestTexel = 16;
  std::ranges::copy(std::array{side, side, side * kLargestTexel}, out.maxTexture2DLinear);
  const auto set = [](int* texture, int* surface, std::initializer_list<int> sizes) {
    std::ranges::copy(sizes, texture);
    std::ranges::copy(sizes, surface);
  };
  set(out.maxTexture2D, out.maxSurface2D, {side, side});
  set(out.maxTexture3D, out.maxSurface3D, {side, side, slices});
  set(out.maxTexture1DLayered, out.maxSurface1DLayered, {side, slices});
  set(out.maxTexture2DLayered, out.maxSurface2DLayered, {side, side, slices});
}

hipDeviceProp_t properties_of(const DeviceInfo& info) {
  hipDeviceProp_t out{};
  copy_text(out.name, info.name);
  copy_text(out.gcnArchName, to_string(main_target(info)));
  out.major = version_of(info)[0];
  out.minor = version_of(info)[1];
  out.totalGlobalMem = info.total_memory;
  out.totalConstMem = out.memPitch = std::min<std::uint64_t>(info.total_memory, INT_MAX);
  out.sharedMemPerBlock = out.maxSharedMemoryPerMultiProcessor = info.shared_memory_per_block;
  out.regsPerBlock = to_int(info.registers_per_unit);
  out.warpSize = to_int(info.warp_size);
  out.maxThreadsPerBlock = to_int(info.max_block_size);
  std::ranges::transform(info.max_block, out.maxThreadsDim, to_int);
  std::ranges::transform(info.max_grid, info.max_blocks, out.maxGridSize,
                         [](std::uint64_t threads, std::uint64_t blocks) { return to_int(std::min(threads, blocks)); });
  out.clockRate = out.clockInstructionRate = to_int(info.clock_khz);
  out.memoryClockRate = to_int(info.memory_clock_khz);
  out.memoryBusWidth = to_int(info.memory_bus_width);
  out.multiProcessorCount = to_int(info.compute_units);
  out.maxThreadsPerMultiProcessor = to_int(info.max_threads_per_unit);
  out.l2CacheSize = to_int(info.l2_cache_size);
  out.pciDomainID = to_int(info.pci_domain);
  out.pciBusID = to_int(info.pci_bus);
  out.pciDeviceID = to_int(info.pci_device);
  out.integrated = info.integrated;
  out.textureAlignment = out.texturePitchAlignment = out.surfaceAlignment = kPitchAlignment;
  add_texture_limits(info.texture_limits, out);
  out.concurrentKernels = out.canMapHostMemory = out.managedMemory = out.memoryPoolsSupported = 1;
  out.concurrentManagedAccess = info.shares_managed_memory;
  out.directManagedMemAccessFromHost = info.host_reaches_managed_pages;
  out.pageableMemoryAccess = info.uses_pageable_memory;
  out.isLargeBar = info.has_large_bar;
  out.asicRevision = to_int(info.revision);
  out.arch = features_of(info);
  std::ranges::copy(info.uuid, out.uuid.bytes);
  out.sharedMemPerMultiprocessor = out.sharedMemPerBlockOptin = info.shared_memory_per_block;
  out.regsPerMultiprocessor = out.regsPerBlock;
  out.maxBlocksPerMultiProcessor = out.warpSize ? out.maxThreadsPerMultiProcessor / out.warpSize : 0;
  out.deviceOverlap = out.asyncEngineCount = out.unifiedAddressing = out.hostRegisterSupported = 1;
  out.hostNativeAtomicSupported = info.has_host_atomics;
  out.streamPrioritiesSupported = out.globalL1CacheSupported = out.localL1CacheSupported = 1;
  out.cooperativeLaunch = info.has_cooperative_launch;
  out.cooperativeMultiDeviceLaunch = out.cooperativeMultiDeviceUnmatchedFunc =
      out.cooperativeMultiDeviceUnmatchedGridDim = out.cooperativeMultiDeviceUnmatchedBlockDim =
          out.cooperativeMultiDeviceUnmatchedSharedMem = info.has_cooperative_launch && info.has_host_atomics;
  out.ipcEventSupported = SharedSegment::exists();
  out.hdpMemFlushCntl = info.memory_flush_register;
  out.hdpRegFlushCntl = info.register_flush_register;
  if (info.kind == DeviceKind::amd_gpu) {
    // AMD's runtime gives these two for every chip.
    out.asyncEngineCount = 8;
    out.clockInstructionRate = 1'000'000;
  }
  return out;
}

// Whatever is not named here is a feature that we lack, and reads as 0.
int attribute_of(const DeviceInfo& info, hipDeviceAttribute_t attribute) {
  const hipDeviceProp_t device = properties_of(info);
  switch (attribute) {
    case hipDeviceAttributeAsyncEngineCount: return device.asyncEngineCount;
    case hipDeviceAttributeCanMapHostMemory: return device.canMapHostMemory;
    case hipDeviceAttributeCanUseStreamWaitValue: return 1;
    case hipDeviceAttributeCooperativeLaunch: return device.cooperativeLaunch;
    case hipDeviceAttributeCooperativeMultiDeviceLaunch:
    case hipDeviceAttributeCooperativeMultiDeviceUnmatchedFunc:
    case hipDeviceAttributeCooperativeMultiDeviceUnmatchedGridDim:
    case hipDeviceAttributeCooperativeMultiDeviceUnmatchedBlockDim:
    case hipDeviceAttributeCooperativeMultiDeviceUnmatchedSharedMem: return device.cooperativeMultiDeviceLaunch;
    case hipDeviceAttributeVirtualMemoryManagementSupported: return info.has_virtual_memory;
    case hipDeviceAttributeClockRate: return device.clockRate;
    case hipDeviceAttributeClockInstructionRate: return device.clockInstructionRate;
    case hipDeviceAttributeComputeCapabilityMajor: return device.major;
    case hipDeviceAttributeComputeCapabilityMinor: return device.minor;
    case hipDeviceAttributeConcurrentKernels: return device.concurrentKernels;
    case hipDeviceAttributeConcurrentManagedAccess: return device.concurrentManagedAccess;
    case hipDeviceAttributeDirectManagedMemAccessFromHost: return device.directManagedMemAccessFromHost;
    case hipDeviceAttributeHostNativeAtomicSupported: return device.hostNativeAtomicSupported;
    case hipDeviceAttributePageableMemoryAccess: return device.pageableMemoryAccess;
    case hipDeviceAttributeIsLargeBar: return device.isLargeBar;
    case hipDeviceAttributeAsicRevision: return device.asicRevision;
    case hipDeviceAttributeDeviceOverlap: return device.deviceOverlap;
    case hipDeviceAttributeGlobalL1CacheSupported: return device.globalL1CacheSupported;
    case hipDeviceAttributeLocalL1CacheSupported: return device.localL1CacheSupported;
    case hipDeviceAttributeStreamPrioritiesSupported: return device.streamPrioritiesSupported;
    case hipDeviceAttributeSurfaceAlignment: return to_int(device.surfaceAlignment);
    case hipDeviceAttributeIntegrated: return device.integrated;
    case hipDeviceAttributeL2CacheSize: return device.l2CacheSize;
    case hipDeviceAttributeManagedMemory: return device.managedMemory;
    case hipDeviceAttributeMemoryPoolsSupported: return device.memoryPoolsSupported;
    case hipDeviceAttributeMaxBlocksPerMultiProcessor: return device.maxBlocksPerMultiProcessor;
    case hipDeviceAttributeMaxBlockDimX: return device.maxThreadsDim[0];
    case hipDeviceAttributeMaxBlockDimY: return device.maxThreadsDim[1];
    case hipDeviceAttributeMaxBlockDimZ: return device.maxThreadsDim[2];
    case hipDeviceAttributeMaxGridDimX: return device.maxGridSize[0];
    case hipDeviceAttributeMaxGridDimY: return device.maxGridSize[1];
    case hipDeviceAttributeMaxGridDimZ: return device.maxGridSize[2];
    case hipDeviceAttributeMaxPitch: return to_int(device.memPitch);
    case hipDeviceAttributeMaxRegistersPerBlock: return device.regsPerBlock;
    case hipDeviceAttributeMaxRegistersPerMultiprocessor: return device.regsPerMultiprocessor;
    case hipDeviceAttributeMaxThreadsPerBlock: return device.maxThreadsPerBlock;
    case hipDeviceAttributeMaxThreadsPerMultiProcessor: return device.maxThreadsPerMultiProcessor;
    case hipDeviceAttributeMemoryBusWidth: return device.memoryBusWidth;
    case hipDeviceAttributeMemoryClockRate: return device.memoryClockRate;
    case hipDeviceAttributeMultiprocessorCount:
    case hipDeviceAttributePhysicalMultiProcessorCount: return device.multiProcessorCount;
    case hipDeviceAttributePciBusId: return device.pciBusID;
    case hipDeviceAttributePciDeviceId: return device.pciDeviceID;
    case hipDeviceAttributePciDomainID: return device.pciDomainID;
    case hipDeviceAttributeMaxSharedMemoryPerBlock:
    case hipDeviceAttributeSharedMemPerBlockOptin: return to_int(device.sharedMemPerBlock);
    case hipDeviceAttributeSharedMemPerMultiprocessor:
    case hipDeviceAttributeMaxSharedMemoryPerMultiprocessor: return to_int(device.sharedMemPerMultiprocessor);
    case hipDeviceAttributeImageSupport: return info.texture_limits.side > 0;
    case hipDeviceAttributeMaxSurface1D: return device.maxSurface1D;
    case hipDeviceAttributeMaxTexture1DWidth: return device.maxTexture1D;
    case hipDeviceAttributeMaxTexture1DLinear: return device.maxTexture1DLinear;
    case hipDeviceAttributeMaxTexture1DMipmap: return device.maxTexture1DMipmap;
    case hipDeviceAttributeMaxTexture2DWidth: return device.maxTexture2D[0];
    case hipDeviceAttributeMaxTexture2DHeight: return device.maxTexture2D[1];
    case hipDeviceAttributeMaxTexture3DWidth: return device.maxTexture3D[0];
    case hipDeviceAttributeMaxTexture3DHeight: return device.maxTexture3D[1];
    case hipDeviceAttributeMaxTexture3DDepth: return device.maxTexture3D[2];
    case hipDeviceAttributeTextureAlignment: return to_int(device.textureAlignment);
    case hipDeviceAttributeTexturePitchAlignment: return to_int(device.texturePitchAlignment);
    case hipDeviceAttributeTotalConstantMemory: return to_int(device.totalConstMem);
    case hipDeviceAttributeTotalGlobalMem: return to_int(device.totalGlobalMem);
    case hipDeviceAttributeUnifiedAddressing: return device.unifiedAddressing;
    case hipDeviceAttributeWarpSize: return device.warpSize;
    case hipDeviceAttributeHostRegisterSupported: return device.hostRegisterSupported;
    case hipDeviceAttributeHostNumaId: return info.numa_node ? to_int(*info.numa_node) : -1;
    case hipDeviceAttributeFineGrainSupport: return info.has_fine_grained_memory;
    case hipDeviceAttributeWallClockRate: return to_int(info.wall_clock_khz);
    case hipDeviceAttributeNumberOfXccs: return to_int(info.dies);
    case hipDeviceAttributeMaxAvailableVgprsPerThread: return to_int(info.max_registers_per_thread);
    case hipDeviceAttributePciChipId: return to_int(info.pci_chip_id);
    default: return 0;
  }
}

// The header names these, but AMD's runtime has no answer. Most would need more than one number.
constexpr hipDeviceAttribute_t kUnanswered[] = {
    hipDeviceAttributeLuid,
    hipDeviceAttributeMaxSurface1DLayered,
    hipDeviceAttributeMaxSurface2D,
    hipDeviceAttributeMaxSurface2DLayered,
    hipDeviceAttributeMaxSurface3D,
    hipDeviceAttributeMaxSurfaceCubemap,
    hipDeviceAttributeMaxSurfaceCubemapLayered,
    hipDeviceAttributeMaxTexture1DLayered,
    hipDeviceAttributeMaxTexture2DGather,
    hipDeviceAttributeMaxTexture2DLayered,
    hipDeviceAttributeMaxTexture2DLinear,
    hipDeviceAttributeMaxTexture2DMipmap,
    hipDeviceAttributeMaxTexture3DAlt,
    hipDeviceAttributeMaxTextureCubemapLayered,
    hipDeviceAttributeMaxThreadsDim,
    hipDeviceAttributeSingleToDoublePrecisionPerfRatio,
    hipDeviceAttributeTccDriver,
    hipDeviceAttributeUnused1,
    hipDeviceAttributeUnused2,
    hipDeviceAttributeUnused3,
    hipDeviceAttributeUnused4,
    hipDeviceAttributeUnused5,
};

Result<int> read_attribute(const DeviceInfo& info, hipDeviceAttribute_t attribute) {
  const int number = attribute;
  const bool is_known = (number >= 0 && number <= hipDeviceAttributeHostNumaId) ||
                        (number >= hipDeviceAttributeAmdSpecificBegin && number <= hipDeviceAttributePciChipId);
  // Programs divide by this rate.
  const bool lacks_rate = attribute == hipDeviceAttributeWallClockRate && info.wall_clock_khz == 0;
  if (!is_known || lacks_rate || std::ranges::count(kUnanswered, attribute) > 0) {
    return fail(Errc::invalid_argument, "attribute ", number, " is not known for this device");
  }
  return attribute_of(info, attribute);
}

hipError_t query(const char* call, int device, auto answer) {
  return query_entry(call, [&](Session& session) -> Status {
    HFB_TRY(const Context* context, session.context(device));
    return answer(context->device().info());
  });
}

Status store_text(char* out, int length, std::string_view text) {
  HFB_CHECK(require(out && length > 0, "there is no room for the text"));
  copy_text({out, static_cast<std::size_t>(length)}, text);
  return {};
}

// The first device that meets the most of the wishes.
Status choose_device(Session& session, int* chosen, const hipDeviceProp_t* wanted) {
  HFB_CHECK(require(wanted, "the wanted properties are null"));
  const auto wishes_met = [wanted](const Device* device) {
    const hipDeviceProp_t actual = properties_of(device->info());
    return (std::pair(actual.major, actual.minor) >= std::pair(wanted->major, wanted->minor)) +
           (actual.totalGlobalMem >= wanted->totalGlobalMem) + (actual.sharedMemPerBlock >= wanted->sharedMemPerBlock) +
           (actual.multiProcessorCount >= wanted->multiProcessorCount) +
           (actual.maxThreadsPerBlock >= wanted->maxThreadsPerBlock) + (actual.clockRate >= wanted->clockRate);
  };
  return store(chosen, std::ranges::max(session.platform.devices, {}, wishes_met)->ordinal());
}

}  // namespace

std::array<int, 3> hfb::hip::version_of(const DeviceInfo& info) {
  const TargetId& target = main_target(info);
  return target.architecture == Architecture::amdgcn ? amd_version(target.processor) : std::array<int, 3>{};
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  return query_entry("hipGetDeviceProperties", [&](Session& session) -> Status {
    HFB_CHECK(require_outputs(properties));
    HFB_TRY(const Context* context, session.context(device));
    return store(properties, properties_of(context->device().info()));
  });
}

hipError_t hipChooseDevice(int* device, const hipDeviceProp_t* wanted) {
  return entry(__func__, [&](Session& session) { return choose_device(session, device, wanted); });
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  return query(__func__, device, [&](const DeviceInfo& info) -> Status {
    // For these two the caller has room for a pointer.
    auto* const address = reinterpret_cast<std::uint32_t**>(value);
    if (attribute == hipDeviceAttributeHdpMemFlushCntl) return store(address, info.memory_flush_register);
    if (attribute == hipDeviceAttributeHdpRegFlushCntl) return store(address, info.register_flush_register);
    HFB_TRY(const int answer, read_attribute(info, attribute));
    return store(value, answer);
  });
}

hipError_t hipDeviceGetTexture1DLinearMaxWidth(size_t* width, const hipChannelFormatDesc* format, int device) {
  return query(__func__, device, [&](const DeviceInfo& info) -> Status {
    HFB_CHECK(require(format, "the format is null"));
    const std::int64_t texel_size = (std::int64_t{format->x} + format->y + format->z + format->w) / CHAR_BIT;
    HFB_CHECK(require(texel_size > 0, "the format has no size"));
    return store(width, static_cast<size_t>(properties_of(info).maxTexture1DLinear / texel_size));
  });
}

hipError_t hipDeviceGetName(char* name, int length, hipDevice_t device) {
  return query(__func__, device, [&](const DeviceInfo& info) { return store_text(name, length, info.name); });
}

hipError_t hipDeviceGetUuid(hipUUID* uuid, hipDevice_t device) {
  return query(__func__, device, [&](const DeviceInfo& info) { return store(uuid, properties_of(info).uuid); });
}

hipError_t hipDeviceTotalMem(size_t* size, hipDevice_t device) {
  return query(__func__, device, [&](const DeviceInfo& info) { return store(size, info.total_memory); });
}

hipError_t hipDeviceComputeCapability(int* major, int* minor, hipDevice_t device) {
  return query(__func__, device, [&](const DeviceInfo& info) -> Status {
    const std::array<int, 3> version = version_of(info);
    HFB_CHECK(store(major, version[0]));
    return store(minor, version[1]);
  });
}

hipError_t hipDeviceGetPCIBusId(char* id, int length, int device) {
  return query(__func__, device, [&](const DeviceInfo& info) -> Status {
    std::array<char, 40> text{};
    const int needed = std::snprintf(text.data(), text.size(), "%04x:%02x:%02x.%x", info.pci_domain, info.pci_bus,
                                     info.pci_device, info.pci_function);
    HFB_CHECK(store_text(id, length, text.data()));
    return require(length > needed, "there is room for only a part of the ID");
  });
}

hipError_t hipDeviceGetByPCIBusId(int* device, const char* id) {
  return entry(__func__, [&](Session& session) -> Status {
    unsigned domain = 0;
    unsigned bus = 0;
    unsigned slot = 0;
    unsigned function = 0;
    HFB_CHECK(require(id && std::sscanf(id, "%x:%x:%x.%x", &domain, &bus, &slot, &function) >= 3,
                      "the ID is not domain:bus:device.function"));
    for (const Device* candidate : session.platform.devices) {
      const DeviceInfo& info = candidate->info();
      if (info.pci_domain == domain && info.pci_bus == bus && info.pci_device == slot &&
          info.pci_function == function) {
        return store(device, candidate->ordinal());
      }
    }
    return fail(Errc::invalid_argument, "no device is at ", printable(id));
  });
}
