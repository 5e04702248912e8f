// The machine that both drivers describe: one CPU node, then a discrete GPU for each entry of SIM_GPUS.
// Types and flags are the kernel's numbers, which the thunk passes on unchanged.
#pragma once

#include <vector>

#include "tests/rigs/amd_gpu/common.h"

namespace hfb::sim {

constexpr u32 kCpuCores = 2;
constexpr u32 kCpuMhz = 3000;

constexpr const char* kGpuName = "Simulated AMD GPU";
constexpr u16 kAmdVendorId = 0x1002;
constexpr u32 kFirmwareVersion = 1000;  // ROCr limits itself on old firmware
constexpr u32 kScratchSlotsPerUnit = 32;
constexpr u32 kComputeQueues = 24;
constexpr u32 kGlobalBarriers = 64;

struct MemoryBank {
  u64 size;
  u32 bus_bits;
  u32 mhz;
};

struct Cache {
  u32 level;
  u32 kib;
  u32 line_bytes;
  u32 type;
};

struct Link {
  Node to;
  u32 type;
  u32 weight;
  u32 flags;
};

u32 node_count();
MemoryBank memory_of(Node node);
std::vector<Cache> caches_of(Node node);
std::vector<Link> links_of(Node from);

constexpr u32 first_processor_of(Node node) { return node == 0 ? 0 : 0x8000'0000 + node * 0x1000; }

// For GPUs.
u16 device_id_of(Node node);
constexpr u32 pci_location_of(Node node) { return node << 8; }
bool is_in_hive(Node node);

}  // namespace hfb::sim
