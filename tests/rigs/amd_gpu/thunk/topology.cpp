// The thunk's functions that describe the machine: one CPU node, then a discrete GPU for each entry of SIM_GPUS.
#include <algorithm>
#include <atomic>
#include <string_view>

#include "tests/rigs/amd_gpu/packet_processor.h"
#include "tests/rigs/amd_gpu/settings.h"
#include "tests/rigs/amd_gpu/thunk/api.h"
#include "tests/rigs/amd_gpu/topology.h"

using namespace hfb::sim;

namespace {

constexpr u64 kGiB = u64{1} << 30;
constexpr u32 kAqlDoorbell = 2;

std::atomic<HSAint32> xnack_mode{0};

// ROCr stores here to flush the host data path.
alignas(kPageSize) u8 remapped_registers[kPageSize];

std::vector<HsaMemoryProperties> banks_of(Node node) {
  const auto bank = [&](HSA_HEAPTYPE type, u64 size, Address base = 0) {
    HsaMemoryProperties properties{};
    properties.HeapType = type;
    properties.SizeInBytes = size;
    properties.VirtualBaseAddress = base;
    properties.Width = memory_of(node).bus_bits;
    properties.MemoryClockMax = memory_of(node).mhz;
    return properties;
  };
  if (node == 0) return {bank(HSA_HEAPTYPE_SYSTEM, memory_of(node).size)};
  return {
      bank(the<Settings>().large_bar ? HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC : HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE,
           memory_of(node).size),
      bank(HSA_HEAPTYPE_GPU_LDS, kLdsSize, kLdsAperture),
      bank(HSA_HEAPTYPE_GPU_SCRATCH, 4 * kGiB, kPrivateAperture),
      bank(HSA_HEAPTYPE_MMIO_REMAP, kPageSize, reinterpret_cast<Address>(remapped_registers)),
  };
}

std::vector<HsaIoLinkProperties> link_properties_of(Node from) {
  std::vector<HsaIoLinkProperties> links;
  for (const Link& link : links_of(from)) {
    links.push_back({.IoLinkType = static_cast<HSA_IOLINKTYPE>(link.type),
                     .NodeFrom = from,
                     .NodeTo = link.to,
                     .Weight = link.weight});
    links.back().Flags.LinkProperty = link.flags;
  }
  return links;
}

// A template, since the header of 5.2 lacks these fields.
void describe_for_later_releases(const Board& board, auto& properties) {
  if constexpr (requires { properties.NumXcc; }) properties.NumXcc = board.dies;
  if constexpr (requires { properties.FamilyID; }) properties.FamilyID = board.family;
}

void describe_gpu(Node node, HsaNodeProperties& properties) {
  const GpuModel& gpu = the<Settings>().gpu(node);
  const Board& board = gpu.board;
  properties.EngineId.ui32.uCode = kFirmwareVersion;
  properties.EngineId.ui32.Major = gpu.major & 0x3f;
  properties.EngineId.ui32.Minor = gpu.minor & 0xff;
  properties.EngineId.ui32.Stepping = gpu.stepping & 0xff;
  properties.NumShaderBanks = board.shader_engines;
  properties.NumArrays = board.arrays_per_engine();
  properties.NumCUPerArray = board.units_per_array();
  properties.NumSIMDPerCU = board.simds_per_unit();
  properties.NumFComputeCores = board.compute_units * board.simds_per_unit();
  properties.WaveFrontSize = board.wave_size();
  properties.MaxWavesPerSIMD = board.waves_per_simd;
  properties.MaxSlotsScratchCU = kScratchSlotsPerUnit;
  properties.LDSSizeInKB = kLdsSize / 1024;
  properties.NumCpQueues = kComputeQueues;
  properties.NumGws = kGlobalBarriers;
  properties.FComputeIdLo = first_processor_of(node);
  properties.VendorId = kAmdVendorId;
  properties.DeviceId = device_id_of(node);
  properties.LocationId = pci_location_of(node);
  properties.UniqueID = node;
  properties.MaxEngineClockMhzFCompute = board.mhz;
  properties.Capability.ui32.DoorbellType = kAqlDoorbell;
  properties.Capability.ui32.SRAM_EDCSupport = gpu.sramecc;
  describe_for_later_releases(board, properties);
}

template <class T>
HSAKMT_STATUS copy_out(const std::vector<T>& items, u32 capacity, T* out) {
  std::copy_n(items.begin(), std::min<std::size_t>(items.size(), capacity), out);
  return HSAKMT_STATUS_SUCCESS;
}

}  // namespace

HSAKMT_STATUS hsaKmtOpenKFD() {
  the<Settings>() = read_settings(/*svm_by_default=*/false);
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
  std::ranges::copy(std::string_view(node == 0 ? "Simulated CPU" : kGpuName), properties->MarketingName);
  properties->NumCaches = static_cast<u32>(caches_of(node).size());
  properties->NumMemoryBanks = static_cast<u32>(banks_of(node).size());
  properties->NumIOLinks = static_cast<u32>(links_of(node).size());
  if (node == 0) {
    properties->NumCPUCores = kCpuCores;
    properties->MaxEngineClockMhzCCompute = kCpuMhz;
  } else {
    describe_gpu(node, *properties);
  }
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetNodeMemoryProperties(HSAuint32 node, HSAuint32 count, HsaMemoryProperties* banks) {
  return copy_out(banks_of(node), count, banks);
}

HSAKMT_STATUS hsaKmtGetNodeIoLinkProperties(HSAuint32 node, HSAuint32 count, HsaIoLinkProperties* links) {
  return copy_out(link_properties_of(node), count, links);
}

HSAKMT_STATUS hsaKmtGetNodeCacheProperties(HSAuint32 node, HSAuint32 processor, HSAuint32 count,
                                           HsaCacheProperties* caches) {
  std::vector<HsaCacheProperties> all;
  for (const Cache& cache : caches_of(node)) {
    all.push_back({.ProcessorIdLow = processor,
                   .CacheLevel = cache.level,
                   .CacheSize = cache.kib,
                   .CacheLineSize = cache.line_bytes});
    all.back().CacheType.Value = cache.type;
  }
  return copy_out(all, count, caches);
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
