#include "backends/hsa/topology.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/bytes.h"

namespace hfb::hsa {
namespace {

// Drivers that offer generic targets load version 6, which brought them. Every other one that we support loads 5.
constexpr unsigned kCodeObjectWithGenerics = 6;
constexpr unsigned kCodeObjectWithoutGenerics = 5;

// ROCr does not report it. It holds for GCN and for CDNA's first generation, and is a lower bound for later chips.
constexpr std::uint32_t kRegistersPerUnit = 64 * 1024;

// HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY, which ROCr 5.2 lacks.
constexpr int kAgentInfoTimestampFrequency = 0xA016;

using AgentText = std::array<char, 64>;

// Zero if the agent does not know the attribute.
template <class T>
T agent_info(hsa_agent_t agent, auto attribute) {
  T value{};
  api().agent_get_info(agent, static_cast<hsa_agent_info_t>(attribute), &value);
  return value;
}

template <class T>
T pool_info(hsa_amd_memory_pool_t pool, hsa_amd_memory_pool_info_t attribute) {
  T value{};
  api().amd_memory_pool_get_info(pool, attribute, &value);
  return value;
}

// Gathers what one of ROCr's iteration calls visits.
template <class T>
Result<std::vector<T>> collect(std::string_view doing, auto iterate, auto... subject) {
  std::vector<T> items;
  const auto add = [](T item, void* list) {
    static_cast<std::vector<T>*>(list)->push_back(item);
    return HSA_STATUS_SUCCESS;
  };
  HFB_CHECK(check(iterate(subject..., add, &items), doing));
  return items;
}

using Pools = std::vector<hsa_amd_memory_pool_t>;

Result<Pools> pools_of(hsa_agent_t agent) {
  return collect<hsa_amd_memory_pool_t>("list memory pools", api().amd_agent_iterate_memory_pools, agent);
}

hsa_amd_segment_t segment_of(hsa_amd_memory_pool_t pool) {
  return pool_info<hsa_amd_segment_t>(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT);
}

std::optional<hsa_amd_memory_pool_t> find_pool(const Pools& pools, std::uint32_t wanted, std::uint32_t unwanted = 0) {
  for (const hsa_amd_memory_pool_t pool : pools) {
    if (segment_of(pool) != HSA_AMD_SEGMENT_GLOBAL) continue;
    if (!pool_info<bool>(pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED)) continue;
    const auto flags = pool_info<std::uint32_t>(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS);
    if ((flags & wanted) && !(flags & unwanted)) return pool;
  }
  return std::nullopt;
}

// The driver lists the GPU's own ISA first, then any generic one.
Result<DeviceTargets> targets_of(hsa_agent_t agent) {
  HFB_TRY(const auto isas, collect<hsa_isa_t>("list a GPU's targets", api().agent_iterate_isas, agent));
  DeviceTargets targets;
  for (const hsa_isa_t isa : isas) {
    std::uint32_t length = 0;
    HFB_CHECK(check(api().isa_get_info_alt(isa, HSA_ISA_INFO_NAME_LENGTH, &length), "name a GPU's target"));
    std::vector<char> name(length + 1);
    HFB_CHECK(check(api().isa_get_info_alt(isa, HSA_ISA_INFO_NAME, name.data()), "name a GPU's target"));
    targets.accepted.push_back(parse_device_target(name.data()));
  }
  if (targets.accepted.empty()) return fail(Errc::driver, "ROCr names no target for a GPU");
  std::ranges::stable_sort(targets.accepted, {}, &TargetId::is_generic);
  targets.newest_code_object =
      targets.accepted.back().is_generic() ? kCodeObjectWithGenerics : kCodeObjectWithoutGenerics;
  return targets;
}

std::string agent_text(hsa_agent_t agent, auto attribute) {
  const auto text = agent_info<AgentText>(agent, attribute);
  return {text.data(), strnlen(text.data(), text.size())};
}

void read_identity(hsa_agent_t agent, DeviceInfo& info) {
  info.name = agent_text(agent, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
  if (info.name.empty()) info.name = agent_text(agent, HSA_AGENT_INFO_NAME);
  constexpr std::string_view kUuidPrefix = "GPU-";
  if (const std::string uuid = agent_text(agent, HSA_AMD_AGENT_INFO_UUID); uuid.starts_with(kUuidPrefix)) {
    uuid.copy(info.uuid.data(), info.uuid.size(), kUuidPrefix.size());
  }
  const auto bus_device_function = agent_info<std::uint32_t>(agent, HSA_AMD_AGENT_INFO_BDFID);
  info.pci_domain = agent_info<std::uint32_t>(agent, HSA_AMD_AGENT_INFO_DOMAIN);
  info.pci_bus = bus_device_function >> 8 & 0xff;
  info.pci_device = bus_device_function >> 3 & 0x1f;
}

void read_limits(hsa_agent_t agent, DeviceInfo& info) {
  const auto number = [agent](auto attribute) { return agent_info<std::uint32_t>(agent, attribute); };
  info.warp_size = number(HSA_AGENT_INFO_WAVEFRONT_SIZE);
  info.max_block_size = number(HSA_AGENT_INFO_WORKGROUP_MAX_SIZE);
  std::ranges::copy(agent_info<std::array<std::uint16_t, 3>>(agent, HSA_AGENT_INFO_WORKGROUP_MAX_DIM),
                    info.max_block.begin());
  // The packet's own limit. What recent ROCr reports for y and z is a count of blocks.
  info.max_grid = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
  info.wall_clock_khz =
      static_cast<std::uint32_t>(agent_info<std::uint64_t>(agent, kAgentInfoTimestampFrequency) / 1000);
  info.compute_units = number(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
  info.max_threads_per_unit = number(HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU) * info.warp_size;
  info.registers_per_unit = kRegistersPerUnit;
  info.clock_khz = number(HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY) * 1000;
  info.memory_clock_khz = number(HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY) * 1000;
  info.memory_bus_width = number(HSA_AMD_AGENT_INFO_MEMORY_WIDTH);
  info.l2_cache_size = agent_info<std::array<std::uint32_t, 4>>(agent, HSA_AGENT_INFO_CACHE_SIZE)[1];
  info.integrated = agent_info<hsa_profile_t>(agent, HSA_AGENT_INFO_PROFILE) == HSA_PROFILE_FULL;
  info.has_doubles = true;
}

Result<Gpu> describe_gpu(hsa_agent_t agent, hsa_amd_memory_pool_t host_memory) {
  HFB_TRY(const Pools pools, pools_of(agent));
  Gpu gpu{agent, find_pool(pools, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED).value_or(host_memory),
          agent_info<std::uint32_t>(agent, HSA_AGENT_INFO_QUEUE_MAX_SIZE), DeviceInfo{DeviceKind::amd_gpu}};
  HFB_TRY(gpu.info.targets, targets_of(agent));
  read_identity(agent, gpu.info);
  read_limits(agent, gpu.info);
  gpu.info.total_memory = pool_info<std::size_t>(gpu.memory, HSA_AMD_MEMORY_POOL_INFO_SIZE);
  if (const auto lds = std::ranges::find(pools, HSA_AMD_SEGMENT_GROUP, segment_of); lds != pools.end()) {
    gpu.info.shared_memory_per_block =
        static_cast<std::uint32_t>(pool_info<std::size_t>(*lds, HSA_AMD_MEMORY_POOL_INFO_SIZE));
  }
  return gpu;
}

hsa_device_type_t type_of(hsa_agent_t agent) { return agent_info<hsa_device_type_t>(agent, HSA_AGENT_INFO_DEVICE); }

// A NUMA node can have processors and no memory, so not every CPU agent will do.
Result<Topology> describe_host(const std::vector<hsa_agent_t>& agents) {
  for (const hsa_agent_t agent : agents) {
    if (type_of(agent) != HSA_DEVICE_TYPE_CPU) continue;
    HFB_TRY(const Pools pools, pools_of(agent));
    const auto kernarg = find_pool(pools, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT);
    if (!kernarg) continue;
    const auto fine =
        find_pool(pools, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT);
    return Topology{agent, fine.value_or(*kernarg), *kernarg};
  }
  return fail(Errc::driver, "ROCr offers no host memory that a GPU can use");
}

}  // namespace

std::vector<hsa_agent_t> Topology::gpu_agents() const {
  std::vector<hsa_agent_t> agents;
  agents.reserve(gpus.size());
  for (const Gpu& gpu : gpus) agents.push_back(gpu.agent);
  return agents;
}

bool Topology::is_gpu(hsa_agent_t agent) const {
  return std::ranges::any_of(gpus, [agent](const Gpu& gpu) { return gpu.agent.handle == agent.handle; });
}

Result<Topology> discover_topology() {
  HFB_TRY(const auto agents, collect<hsa_agent_t>("list agents", api().iterate_agents));
  HFB_TRY(Topology topology, describe_host(agents));
  HFB_CHECK(check(api().system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &topology.ticks_per_second),
                  "tell its clock rate"));
  for (const hsa_agent_t agent : agents) {
    if (type_of(agent) != HSA_DEVICE_TYPE_GPU) continue;
    HFB_TRY(Gpu gpu, describe_gpu(agent, topology.host_memory));
    topology.gpus.push_back(std::move(gpu));
  }
  return topology;
}

}  // namespace hfb::hsa
