#include "tests/rigs/amd_gpu/kfd/sysfs.h"

#include <linux/kfd_sysfs.h>

#include <map>

#include "tests/rigs/amd_gpu/kfd/device.h"
#include "tests/rigs/amd_gpu/settings.h"
#include "tests/rigs/amd_gpu/topology.h"

namespace hfb::sim::kfd {
namespace {

constexpr u32 kFirmwareReportsExceptions = 0x2000'0000;  // newer than Debian 12's header
constexpr u64 kHiveId = 0x51'0000'0001;

std::string lines(std::initializer_list<std::pair<const char*, u64>> properties) {
  std::string text;
  for (const auto& [name, value] : properties) text.append(name).append(" ").append(std::to_string(value)) += '\n';
  return text;
}

std::string gpu_properties(Node node) {
  const GpuModel& gpu = the<Settings>().gpu(node);
  const Board& board = gpu.board;
  u32 capability = HSA_CAP_DOORBELL_TYPE_2_0 << HSA_CAP_DOORBELL_TYPE_TOTALBITS_SHIFT | kFirmwareReportsExceptions;
  if (gpu.sramecc) capability |= HSA_CAP_SRAM_EDCSUPPORTED;
  if (the<Settings>().shared_virtual_memory) capability |= HSA_CAP_SVMAPI_SUPPORTED;
  return lines({{"gfx_target_version", target_version(gpu.major, gpu.minor, gpu.stepping)},
                {"simd_count", board.compute_units * board.simds_per_unit()},
                {"simd_id_base", first_processor_of(node)},
                {"max_waves_per_simd", board.waves_per_simd},
                {"lds_size_in_kb", kLdsSize / 1024},
                {"wave_front_size", board.wave_size()},
                {"array_count", board.arrays()},
                {"simd_arrays_per_engine", board.arrays_per_engine()},
                {"cu_per_simd_array", board.units_per_array()},
                {"simd_per_cu", board.simds_per_unit()},
                {"max_slots_scratch_cu", kScratchSlotsPerUnit},
                {"vendor_id", kAmdVendorId},
                {"device_id", device_id_of(node)},
                {"location_id", pci_location_of(node)},
                {"drm_render_minor", render_minor_of(node)},
                {"hive_id", is_in_hive(node) ? kHiveId : 0},
                {"num_sdma_engines", 2},
                {"num_sdma_xgmi_engines", board.xgmi_engines},
                {"num_sdma_queues_per_engine", 8},
                {"num_gws", kGlobalBarriers},
                {"num_cp_queues", kComputeQueues},
                {"max_engine_clk_fcompute", board.mhz},
                {"fw_version", kFirmwareVersion},
                {"sdma_fw_version", kFirmwareVersion},
                {"capability", capability},
                {"unique_id", node},
                {"num_xcc", board.dies}});
}

u32 heap_type_of(Node node) {
  if (node == 0) return HSA_MEM_HEAP_TYPE_SYSTEM;
  return the<Settings>().large_bar ? HSA_MEM_HEAP_TYPE_FB_PUBLIC : HSA_MEM_HEAP_TYPE_FB_PRIVATE;
}

struct Sysfs {
  Sysfs() {
    start();
    const std::string root = "/sys/devices/virtual/kfd/kfd/topology";
    files[root + "/generation_id"] = "1\n";
    files[root + "/system_properties"] = lines({{"platform_oem", 0}, {"platform_id", 0}, {"platform_rev", 0}});
    for (Node node = 0; node < node_count(); ++node) add_node(root + "/nodes/" + std::to_string(node), node);
    files["/sys/module/amdgpu/initstate"] = "live\n";  // for rocminfo
  }

  void add_node(const std::string& folder, Node node) {
    const auto properties = [&](const char* kind, u32 index) -> std::string& {
      return files[folder + kind + std::to_string(index) + "/properties"];
    };
    const MemoryBank memory = memory_of(node);
    properties("/mem_banks/", 0) = lines({{"heap_type", heap_type_of(node)},
                                          {"size_in_bytes", memory.size},
                                          {"width", memory.bus_bits},
                                          {"mem_clk_max", memory.mhz}});
    u32 caches = 0;
    for (const Cache& cache : caches_of(node)) {
      properties("/caches/", caches++) = lines({{"processor_id_low", first_processor_of(node)},
                                                {"level", cache.level},
                                                {"size", cache.kib},
                                                {"cache_line_size", cache.line_bytes},
                                                {"type", cache.type},
                                                {"sibling_map", 1}});
    }
    u32 links = 0;
    for (const Link& link : links_of(node)) {
      properties("/io_links/", links++) = lines({{"type", link.type},
                                                 {"node_from", node},
                                                 {"node_to", link.to},
                                                 {"weight", link.weight},
                                                 {"flags", link.flags}});
    }
    files[folder + "/gpu_id"] = std::to_string(gpu_id_of(node)) + "\n";
    files[folder + "/properties"] =
        lines({{"mem_banks_count", 1}, {"caches_count", caches}, {"io_links_count", links}, {"p2p_links_count", 0}}) +
        (node == 0 ? lines({{"cpu_cores_count", kCpuCores}, {"max_engine_clk_ccompute", kCpuMhz}})
                   : gpu_properties(node));
  }

  std::map<std::string, std::string> files;  // by path
};

}  // namespace

bool is_in_sysfs(std::string_view path) {
  return path.starts_with("/sys/devices/virtual/kfd/") || path.starts_with("/sys/module/amdgpu/");
}

std::optional<std::string_view> sysfs_text(const std::string& path) {
  const auto found = the<Sysfs>().files.find(path);
  if (found == the<Sysfs>().files.end()) return std::nullopt;
  return found->second;
}

std::set<std::string> sysfs_names(const std::string& folder) {
  const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
  std::set<std::string> names;
  for (const auto& [path, text] : the<Sysfs>().files) {
    if (path.starts_with(prefix))
      names.insert(path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size()));
  }
  return names;
}

}  // namespace hfb::sim::kfd
