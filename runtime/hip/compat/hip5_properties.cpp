// The device properties in HIP 5's layout, which every release still offers under the plain names.

#include <algorithm>

#include "hip/hip_deprecated.h"
#include "runtime/hip/entry.h"
#include "runtime/hip/properties.h"

namespace {

// The old layout's fields are all in the new one, but for gcnArch.
template <class To, class From>
To in_other_layout(const From& from) {
  To to{};
  std::ranges::copy(from.name, to.name);
  std::ranges::copy(from.gcnArchName, to.gcnArchName);
  std::ranges::copy(from.maxThreadsDim, to.maxThreadsDim);
  std::ranges::copy(from.maxGridSize, to.maxGridSize);
  std::ranges::copy(from.maxTexture2D, to.maxTexture2D);
  std::ranges::copy(from.maxTexture3D, to.maxTexture3D);
  to.totalGlobalMem = from.totalGlobalMem;
  to.sharedMemPerBlock = from.sharedMemPerBlock;
  to.regsPerBlock = from.regsPerBlock;
  to.warpSize = from.warpSize;
  to.maxThreadsPerBlock = from.maxThreadsPerBlock;
  to.clockRate = from.clockRate;
  to.memoryClockRate = from.memoryClockRate;
  to.memoryBusWidth = from.memoryBusWidth;
  to.totalConstMem = from.totalConstMem;
  to.major = from.major;
  to.minor = from.minor;
  to.multiProcessorCount = from.multiProcessorCount;
  to.l2CacheSize = from.l2CacheSize;
  to.maxThreadsPerMultiProcessor = from.maxThreadsPerMultiProcessor;
  to.computeMode = from.computeMode;
  to.clockInstructionRate = from.clockInstructionRate;
  to.arch = from.arch;
  to.concurrentKernels = from.concurrentKernels;
  to.pciDomainID = from.pciDomainID;
  to.pciBusID = from.pciBusID;
  to.pciDeviceID = from.pciDeviceID;
  to.maxSharedMemoryPerMultiProcessor = from.maxSharedMemoryPerMultiProcessor;
  to.isMultiGpuBoard = from.isMultiGpuBoard;
  to.canMapHostMemory = from.canMapHostMemory;
  to.integrated = from.integrated;
  to.cooperativeLaunch = from.cooperativeLaunch;
  to.cooperativeMultiDeviceLaunch = from.cooperativeMultiDeviceLaunch;
  to.maxTexture1DLinear = from.maxTexture1DLinear;
  to.maxTexture1D = from.maxTexture1D;
  to.hdpMemFlushCntl = from.hdpMemFlushCntl;
  to.hdpRegFlushCntl = from.hdpRegFlushCntl;
  to.memPitch = from.memPitch;
  to.textureAlignment = from.textureAlignment;
  to.texturePitchAlignment = from.texturePitchAlignment;
  to.kernelExecTimeoutEnabled = from.kernelExecTimeoutEnabled;
  to.ECCEnabled = from.ECCEnabled;
  to.tccDriver = from.tccDriver;
  to.cooperativeMultiDeviceUnmatchedFunc = from.cooperativeMultiDeviceUnmatchedFunc;
  to.cooperativeMultiDeviceUnmatchedGridDim = from.cooperativeMultiDeviceUnmatchedGridDim;
  to.cooperativeMultiDeviceUnmatchedBlockDim = from.cooperativeMultiDeviceUnmatchedBlockDim;
  to.cooperativeMultiDeviceUnmatchedSharedMem = from.cooperativeMultiDeviceUnmatchedSharedMem;
  to.isLargeBar = from.isLargeBar;
  to.asicRevision = from.asicRevision;
  to.managedMemory = from.managedMemory;
  to.directManagedMemAccessFromHost = from.directManagedMemAccessFromHost;
  to.concurrentManagedAccess = from.concurrentManagedAccess;
  to.pageableMemoryAccess = from.pageableMemoryAccess;
  to.pageableMemoryAccessUsesHostPageTables = from.pageableMemoryAccessUsesHostPageTables;
  return to;
}

// 906 for gfx906, 910 for gfx90a, and 0 for a device that is not AMD's.
int gcn_arch_of(int device) {
  const auto version =
      hfb::hip::version_of(hfb::hip::session_if_open()->platform.devices[static_cast<std::size_t>(device)]->info());
  return version[0] * 100 + version[1] * 10 + version[2];
}

}  // namespace

hipError_t hipGetDevicePropertiesR0000(hipDeviceProp_tR0000* properties, int device) {
  hipDeviceProp_t current{};
  if (const hipError_t error = hipGetDeviceProperties(properties ? &current : nullptr, device)) return error;
  *properties = in_other_layout<hipDeviceProp_tR0000>(current);
  properties->gcnArch = gcn_arch_of(device);
  return hipSuccess;
}

hipError_t hipChooseDeviceR0000(int* device, const hipDeviceProp_tR0000* wanted) {
  if (!wanted) return hipChooseDevice(device, nullptr);
  const auto current = in_other_layout<hipDeviceProp_t>(*wanted);
  return hipChooseDevice(device, &current);
}

// The headers have taken these two names for the new layout.
HFB_EXPORT decltype(hipGetDevicePropertiesR0000) plain_get_properties __asm__("hipGetDeviceProperties")
    __attribute__((alias("hipGetDevicePropertiesR0000")));
HFB_EXPORT decltype(hipChooseDeviceR0000) plain_choose_device __asm__("hipChooseDevice")
    __attribute__((alias("hipChooseDeviceR0000")));
