// The thunk's functions that describe the machine: one CPU node, then a discrete GPU for each entry of SIM_GPUS.
#include <algorithm>
#include <atomic>
#include <string_view>

#include "tests/rigs/amd_gpu/packet_processor.h"
#include "tests/rigs/amd_gpu/settings.h"
#include "tests/rigs/amd_gpu/thunk.h"

using namespace hfb::sim;

namespace {

constexpr u64 kGiB = u64{1} << 30;
constexpr u32 kCacheLevels = 2;
constexpr u32 kAqlDoorbell = 2;

std::atomic<HSAint32> xnack_mode{0};

// ROCr stores here to flush the host data path.
alignas(kPageSize) u8 remapped_registers[kPageSize];

u32 node_count() { return 1 + static_cast<u32>(the<Settings>().gpus.size()); }

HsaMemoryProperties bank(HSA_HEAPTYPE type, u64 size, Address base = 0) {
  HsaMemoryProperties properties{};
  properties.HeapType = type;
  properties.SizeInBytes = size;
  properties.VirtualBaseAddress = base;
  properties.Width = 256;
  properties.MemoryClockMax = 1000;
  return properties;
}

std::vector<HsaMemoryProperties> banks_of(Node node) {
  if (node == 0) return {bank(HSA_HEAPTYPE_SYSTEM, 16 * kGiB)};
  return {
      bank(the<Settings>().large_bar ? HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC : HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE,
           the<Settings>().vram_size),
      bank(HSA_HEAPTYPE_GPU_LDS, kLdsSize, kLdsAperture),
      bank(HSA_HEAPTYPE_GPU_SCRATCH, 4 * kGiB, kPrivateAperture),
      bank(HSA_HEAPTYPE_MMIO_REMAP, kPageSize, reinterpret_cast<Address>(remapped_registers)),
  };
}

// Every GPU reaches the host's memory. Only a large BAR lets the host and the other GPUs reach a GPU's.
std::vector<HsaIoLinkProperties> links_of(Node from) {
  std::vector<HsaIoLinkProperties> links;
  for (Node to = 0; to < node_count(); ++to) {
    if (to == from || (to != 0 && !the<Settings>().large_bar)) continue;
    HsaIoLinkProperties& link = links.emplace_back();
    link.IoLinkType = HSA_IOLINKTYPE_PCIEXPRESS;
    link.NodeFrom = from;
    link.NodeTo = to;
    if (to == 0 && !the<Settings>().pcie_atomics) {
      link.Flags.ui32.Override = link.Flags.ui32.NoAtomics32bit = link.Flags.ui32.NoAtomics64bit = 1;
    }
    link.Weight = from == 0 || to == 0 ? 20 : 40;
  }
  return links;
}

void describe_gpu(Node node, HsaNodeProperties& properties) {
  const GpuModel& gpu = the<Settings>().gpu(node);
  const bool rdna = gpu.major >= 10;
  properties.EngineId.ui32.uCode = 1000;  // ROCr limits itself on old firmware
  properties.EngineId.ui32.Major = gpu.major & 0x3f;
  properties.EngineId.ui32.Minor = gpu.minor & 0xff;
  properties.EngineId.ui32.Stepping = gpu.stepping & 0xff;
  properties.NumShaderBanks = 1;
  properties.NumArrays = 1;
  properties.NumCUPerArray = kComputeUnits;
  properties.NumSIMDPerCU = rdna ? 2 : 4;
  properties.NumFComputeCores = kComputeUnits * properties.NumSIMDPerCU;
  properties.WaveFrontSize = rdna ? 32 : 64;
  properties.MaxWavesPerSIMD = 10;
  properties.MaxSlotsScratchCU = 32;
  properties.LDSSizeInKB = kLdsSize / 1024;
  properties.NumCpQueues = 24;
  properties.FComputeIdLo = 0x8000'0000 + node * 0x1000;
  properties.VendorId = 0x1002;
  properties.DeviceId = 0x66af;
  properties.LocationId = node << 8;
  properties.UniqueID = node;
  properties.MaxEngineClockMhzFCompute = 1500;
  properties.Capability.ui32.DoorbellType = kAqlDoorbell;
  properties.Capability.ui32.SRAM_EDCSupport = gpu.sramecc;
}

template <class T>
HSAKMT_STATUS copy_out(const std::vector<T>& items, u32 capacity, T* out) {
  std::copy_n(items.begin(), std::min<std::size_t>(items.size(), capacity), out);
  return HSAKMT_STATUS_SUCCESS;
}

}  // namespace

HSAKMT_STATUS hsaKmtOpenKFD() {
  the<Settings>() = read_settings();
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtCloseKFD() {
  the<PacketProcessor>().shut_down();
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetVersion(HsaVersionInfo* version) {
  *version = {.KernelInterfaceMajorVersion = 1, .KernelInterfaceMinorVersion = 11};
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtAcquireSystemProperties(HsaSystemProperties* properties) {
  *properties = {.NumNodes = node_count()};
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtReleaseSystemProperties() { return HSAKMT_STATUS_SUCCESS; }

HSAKMT_STATUS hsaKmtGetNodeProperties(HSAuint32 node, HsaNodeProperties* properties) {
  if (node >= node_count()) return HSAKMT_STATUS_INVALID_NODE_UNIT;
  *properties = {};
  std::ranges::copy(std::string_view(node == 0 ? "Simulated CPU" : "Simulated AMD GPU"), properties->MarketingName);
  properties->NumCaches = kCacheLevels;
  properties->NumMemoryBanks = static_cast<u32>(banks_of(node).size());
  properties->NumIOLinks = static_cast<u32>(links_of(node).size());
  if (node == 0) {
    properties->NumCPUCores = 2;
    properties->MaxEngineClockMhzCCompute = 3000;
  } else {
    describe_gpu(node, *properties);
  }
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetNodeMemoryProperties(HSAuint32 node, HSAuint32 count, HsaMemoryProperties* banks) {
  return copy_out(banks_of(node), count, banks);
}

HSAKMT_STATUS hsaKmtGetNodeIoLinkProperties(HSAuint32 node, HSAuint32 count, HsaIoLinkProperties* links) {
  return copy_out(links_of(node), count, links);
}

// ROCr asserts that even the CPU has a data cache.
HSAKMT_STATUS hsaKmtGetNodeCacheProperties(HSAuint32 node, HSAuint32 processor, HSAuint32 count,
                                           HsaCacheProperties* caches) {
  for (u32 i = 0; i < std::min(count, kCacheLevels); ++i) {
    caches[i] = {
        .ProcessorIdLow = processor, .CacheLevel = i + 1, .CacheSize = i == 0 ? 16U : 4096U, .CacheLineSize = 64};
    caches[i].CacheType.ui32.Data = 1;
    caches[i].CacheType.ui32.CPU = node == 0;
    caches[i].CacheType.ui32.HSACU = node != 0;
  }
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetClockCounters(HSAuint32, HsaClockCounters* counters) {
  // ROCr reads the clock as it starts to wait for a signal, which is the first hint that a doorbell has rung.
  the<PacketProcessor>().nudge();
  const u64 now = now_ns();
  *counters = {.GPUClockCounter = now,
               .CPUClockCounter = now,
               .SystemClockCounter = now,
               .SystemClockFrequencyHz = 1'000'000'000};
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtSetXNACKMode(HSAint32 enable) {
  xnack_mode = enable;
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetXNACKMode(HSAint32* enable) {
  *enable = xnack_mode;
  return HSAKMT_STATUS_SUCCESS;
}

// ROCr asserts that this succeeds, but only images would use the answer.
HSAKMT_STATUS hsaKmtGetTileConfig(HSAuint32, HsaGpuTileConfig*) { return HSAKMT_STATUS_SUCCESS; }

// Without debugger support, ROCr takes queue errors from the inactive signal.
HSAKMT_STATUS hsaKmtRuntimeEnable(void*, bool) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtRuntimeDisable() { return HSAKMT_STATUS_SUCCESS; }
