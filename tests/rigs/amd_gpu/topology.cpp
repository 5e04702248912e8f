#include "tests/rigs/amd_gpu/topology.h"

#include <linux/kfd_sysfs.h>

#include "tests/rigs/amd_gpu/settings.h"

namespace hfb::sim {

u32 node_count() { return 1 + static_cast<u32>(the<Settings>().gpus.size()); }

MemoryBank memory_of(Node node) {
  if (node == 0) return {u64{16} << 30, 64, 3200};
  const GpuModel& gpu = the<Settings>().gpu(node);
  return {the<Settings>().vram_size, gpu.board.bus_bits, gpu.board.memory_mhz};
}

std::vector<Cache> caches_of(Node node) {
  // ROCr asserts that even the CPU has a data cache.
  if (node == 0) return {{1, 32, 64, HSA_CACHE_TYPE_DATA | HSA_CACHE_TYPE_CPU}};
  const Board& board = the<Settings>().gpu(node).board;
  std::vector<Cache> caches;
  for (u32 level = 1; const u32 kib : board.cache_kib) {
    if (kib != 0) caches.push_back({level++, kib, board.cache_line_bytes, HSA_CACHE_TYPE_DATA | HSA_CACHE_TYPE_HSACU});
  }
  return caches;
}

// Every GPU reaches the host's memory. Outside a hive, only a large BAR lets the host and other GPUs reach a GPU's.
std::vector<Link> links_of(Node from) {
  const Settings& settings = the<Settings>();
  constexpr u32 kNoAtomics = HSA_IOLINK_FLAGS_NO_ATOMICS_32_BIT | HSA_IOLINK_FLAGS_NO_ATOMICS_64_BIT;
  std::vector<Link> links;
  for (Node to = 0; to < node_count(); ++to) {
    if (to == from) continue;
    if (from != 0 && to != 0 && is_in_hive(from) && is_in_hive(to)) {
      links.push_back({to, HSA_IOLINK_TYPE_XGMI, 15, HSA_IOLINK_FLAGS_ENABLED});
    } else if (to == 0 || settings.large_bar) {
      links.push_back({to, HSA_IOLINK_TYPE_PCIEXPRESS, from == 0 || to == 0 ? 20U : 40U,
                       HSA_IOLINK_FLAGS_ENABLED | (to == 0 && !settings.pcie_atomics ? kNoAtomics : 0)});
    }
  }
  return links;
}

// The thunk lets an ID that it knows override the target, so a GPU that is only like its board gets an unknown one.
u16 device_id_of(Node node) {
  constexpr u16 kUnknownDevice = 0x7ff0;
  const GpuModel& gpu = the<Settings>().gpu(node);
  return gpu.board.target == target_version(gpu.major, gpu.minor, gpu.stepping) ? gpu.board.device_id : kUnknownDevice;
}

bool is_in_hive(Node node) { return the<Settings>().gpu(node).board.xgmi_engines != 0; }

}  // namespace hfb::sim
