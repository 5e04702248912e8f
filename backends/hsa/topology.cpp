#include "backends/hsa/topology.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/hsa/builtin/builtin_kernels.h"
#include "backends/hsa/newer_rocr.h"
#include "backends/hsa/textures.h"
#include "runtime/base/bytes.h"

namespace hfb::hsa {
namespace {

// Drivers that offer generic targets load version 6, which brought them. Every other one that we support loads 5.
constexpr unsigned kCodeObjectWithGenerics = 6;
constexpr unsigned kCodeObjectWithoutGenerics = 5;

// What AMD's runtime advertises for y and z on every chip, and programs clamp their grids to.
constexpr std::uint32_t kAdvertisedBlocksYz = 1 << 16;

// Asks ROCr about agents and pools. A question that fails is answered with zero, and fails the whole query.
class AgentQuery {
 public:
  Status status() const { return status_; }

  template <class T>
  T of(hsa_agent_t agent, auto attribute) {
    T value{};
    note(api().agent_get_info(agent, static_cast<hsa_agent_info_t>(attribute), &value));
    return value;
  }

  template <class T>
  T of(hsa_amd_memory_pool_t pool, hsa_amd_memory_pool_info_t attribute) {
    T value{};
    note(api().amd_memory_pool_get_info(pool, attribute, &value));
    return value;
  }

  template <class T>
  T between(hsa_agent_t agent, hsa_amd_memory_pool_t pool, hsa_amd_agent_memory_pool_info_t attribute) {
    T value{};
    note(api().amd_agent_memory_pool_get_info(agent, pool, attribute, &value));
    return value;
  }

  // Zero, and no failure, if this ROCr is too old for the question.
  template <class T>
  T if_known(hsa_agent_t agent, int attribute) {
    T value{};
    const hsa_status_t status = api().agent_get_info(agent, std::bit_cast<hsa_agent_info_t>(attribute), &value);
    if (status != HSA_STATUS_ERROR_INVALID_ARGUMENT) note(status);
    return value;
  }

  template <class T>
  T of_system_if_known(int attribute) {
    T value{};
    const hsa_status_t status = api().system_get_info(std::bit_cast<hsa_system_info_t>(attribute), &value);
    if (status != HSA_STATUS_ERROR_INVALID_ARGUMENT) note(status);
    return value;
  }

  std::string text(hsa_agent_t agent, auto attribute) {
    const auto text = of<std::array<char, 64>>(agent, attribute);
    return {text.data(), strnlen(text.data(), text.size())};
  }

  void note(hsa_status_t status) {
    if (status_) status_ = check(status, "describe the machine");
  }

 private:
  Status status_;
};

using PoolList = std::vector<hsa_amd_memory_pool_t>;

Result<PoolList> pools_of(hsa_agent_t agent) {
  return collect<hsa_amd_memory_pool_t>("list memory pools", api().amd_agent_iterate_memory_pools, agent);
}

hsa_amd_segment_t segment_of(AgentQuery& ask, hsa_amd_memory_pool_t pool) {
  return ask.of<hsa_amd_segment_t>(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT);
}

std::optional<hsa_amd_memory_pool_t> find_pool(AgentQuery& ask, const PoolList& pools, std::uint32_t wanted,
                                               std::uint32_t unwanted = 0) {
  for (const hsa_amd_memory_pool_t pool : pools) {
    if (segment_of(ask, pool) != HSA_AMD_SEGMENT_GLOBAL) continue;
    if (!ask.of<bool>(pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED)) continue;
    const auto flags = ask.of<std::uint32_t>(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS);
    if ((flags & wanted) && !(flags & unwanted)) return pool;
  }
  return std::nullopt;
}

Pools sort_pools(AgentQuery& ask, const PoolList& pools) {
  constexpr std::uint32_t kSpecial = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT | kPoolHasExtendedScope;
  return {find_pool(ask, pools, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED, kSpecial),
          find_pool(ask, pools, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED, kSpecial),
          find_pool(ask, pools, kPoolHasExtendedScope)};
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
  targets.accepted.push_back({Architecture::amd_spirv});  // comgr is looked for only when such an image is offered
  return targets;
}

void read_identity(AgentQuery& ask, hsa_agent_t agent, DeviceInfo& info) {
  info.name = ask.text(agent, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
  if (info.name.empty()) info.name = ask.text(agent, HSA_AGENT_INFO_NAME);
  constexpr std::string_view kUuidPrefix = "GPU-";
  if (const std::string uuid = ask.text(agent, HSA_AMD_AGENT_INFO_UUID); uuid.starts_with(kUuidPrefix)) {
    uuid.copy(info.uuid.data(), info.uuid.size(), kUuidPrefix.size());
  }
  const auto bus_device_function = ask.of<std::uint32_t>(agent, HSA_AMD_AGENT_INFO_BDFID);
  info.pci_domain = ask.of<std::uint32_t>(agent, HSA_AMD_AGENT_INFO_DOMAIN);
  info.pci_bus = bus_device_function >> 8 & 0xff;
  info.pci_device = bus_device_function >> 3 & 0x1f;
  info.pci_function = bus_device_function & 7;
  info.pci_chip_id = ask.of<std::uint32_t>(agent, HSA_AMD_AGENT_INFO_CHIP_ID);
  info.revision = ask.of<std::uint32_t>(agent, HSA_AMD_AGENT_INFO_ASIC_REVISION);
  // Only old APUs have the full profile. Today's look like cards, and say apart from that what they are.
  info.integrated = ask.of<hsa_profile_t>(agent, HSA_AGENT_INFO_PROFILE) == HSA_PROFILE_FULL ||
                    (ask.if_known<std::uint64_t>(agent, kAgentInfoMemoryProperties) >> kMemoryPropertyIsApu & 1) != 0;
}

void read_limits(AgentQuery& ask, hsa_agent_t agent, const AmdHardware& chip, DeviceInfo& info) {
  const auto number = [&](auto attribute) { return ask.of<std::uint32_t>(agent, attribute); };
  info.warp_size = number(HSA_AGENT_INFO_WAVEFRONT_SIZE);
  info.max_block_size = number(HSA_AGENT_INFO_WORKGROUP_MAX_SIZE);
  std::ranges::copy(ask.of<std::array<std::uint16_t, 3>>(agent, HSA_AGENT_INFO_WORKGROUP_MAX_DIM),
                    info.max_block.begin());
  // The packet's own limit. What recent ROCr reports for y and z is a count of blocks.
  info.max_grid = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
  info.max_blocks = {INT32_MAX, kAdvertisedBlocksYz, kAdvertisedBlocksYz};
  info.max_stack_size = chip.max_stack_size;
  info.wall_clock_khz =
      static_cast<std::uint32_t>(ask.if_known<std::uint64_t>(agent, kAgentInfoTimestampFrequency) / 1000);
  info.dies = std::max(ask.if_known<std::uint32_t>(agent, kAgentInfoXccCount), 1U);
  const std::uint32_t joined = chip.compute_units_per_block;
  info.compute_units = std::max(number(HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT) / joined, 1U);
  info.simds_per_unit = std::max(number(HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU) * joined, 1U);
  info.max_threads_per_unit = number(HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU) * joined * info.warp_size;
  info.registers_per_unit = chip.registers_per_simd * info.simds_per_unit * info.warp_size;
  info.register_granule = chip.register_granule;
  info.max_registers_per_thread = chip.max_registers_per_thread;
  info.scalar_registers_per_simd = chip.scalar_registers_per_simd;
  info.max_waves_per_simd = chip.max_waves_per_simd;
  info.shared_memory_granule = chip.shared_memory_granule;
  info.clock_khz = number(HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY) * 1000;
  info.memory_clock_khz = number(HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY) * 1000;
  info.memory_bus_width = number(HSA_AMD_AGENT_INFO_MEMORY_WIDTH);
  info.l2_cache_size = ask.of<std::array<std::uint32_t, 4>>(agent, HSA_AGENT_INFO_CACHE_SIZE)[1];
  info.has_doubles = true;
  // ROCr can be built without images, and gfx942 and later CDNA chips have none.
  const auto extensions = ask.of<std::array<std::uint8_t, 128>>(agent, HSA_AGENT_INFO_EXTENSIONS);
  if ((extensions[0] >> HSA_EXTENSION_IMAGES & 1) != 0 && number(HSA_EXT_AGENT_INFO_MAX_IMAGE_RORW_HANDLES) > 0) {
    info.texture_limits = texture_limits_of(info.targets.accepted.front().processor);
  }
}

// ROCr sums a path up in its first entry.
std::optional<hsa_amd_memory_pool_link_info_t> link_to(AgentQuery& ask, hsa_agent_t agent, hsa_amd_memory_pool_t pool) {
  const auto count = ask.between<std::uint32_t>(agent, pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS);
  if (count == 0) return std::nullopt;
  std::vector<hsa_amd_memory_pool_link_info_t> hops(count);
  ask.note(api().amd_agent_memory_pool_get_info(agent, pool, HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO, hops.data()));
  return hops.front();
}

const HostNode& nearest_node(AgentQuery& ask, hsa_agent_t agent, const std::vector<HostNode>& nodes) {
  return *std::ranges::min_element(nodes, {}, [&](const HostNode& node) {
    const auto link = link_to(ask, agent, node.memory);
    const auto access =
        ask.between<hsa_amd_memory_pool_access_t>(agent, node.memory, HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS);
    return access == HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED ? UINT32_MAX : link ? link->numa_distance : 0;
  });
}

void read_memory(AgentQuery& ask, const PoolList& pools, const Topology& topology, Gpu& gpu) {
  DeviceInfo& info = gpu.info;
  gpu.pools = sort_pools(ask, pools);
  gpu.memory = gpu.pools.coarse.value_or(gpu.host.memory);
  info.total_memory = ask.of<std::size_t>(gpu.memory, HSA_AMD_MEMORY_POOL_INFO_SIZE);
  for (const hsa_amd_memory_pool_t pool : pools) {
    if (segment_of(ask, pool) != HSA_AMD_SEGMENT_GROUP) continue;
    info.shared_memory_per_block = static_cast<std::uint32_t>(ask.of<std::size_t>(pool, HSA_AMD_MEMORY_POOL_INFO_SIZE));
  }
  info.has_fine_grained_memory =
      gpu.pools.fine || gpu.pools.uncached || topology.extension_version >= kVersionWithUncachedFlag;
  info.has_large_bar = gpu.pools.coarse && ask.between<hsa_amd_memory_pool_access_t>(
                                               gpu.host.cpu, gpu.memory, HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS) !=
                                               HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  const auto flush = ask.of<hsa_amd_hdp_flush_t>(gpu.agent, HSA_AMD_AGENT_INFO_HDP_FLUSH);
  info.memory_flush_register = flush.HDP_MEM_FLUSH_CNTL;
  info.register_flush_register = flush.HDP_REG_FLUSH_CNTL;

  const auto link = link_to(ask, gpu.agent, gpu.host.memory);
  gpu.is_linked_by_xgmi = link && link->link_type == HSA_AMD_LINK_INFO_TYPE_XGMI;
  // Over PCIe they depend on every bridge between the GPU and the processor.
  info.has_host_atomics = !link || link->link_type != HSA_AMD_LINK_INFO_TYPE_PCIE || link->atomic_support_64bit;
  info.numa_node = gpu.host.number;

  info.shares_with_processes = gpu.pools.coarse.has_value();
  info.has_virtual_memory = gpu.pools.coarse && topology.has_virtual_memory;
  info.shares_managed_memory = topology.has_svm;
  info.host_reaches_managed_pages = ask.of<bool>(gpu.agent, HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS);
  info.uses_pageable_memory =
      topology.has_svm && ask.of_system_if_known<bool>(HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT);
}

Result<Gpu> describe_gpu(hsa_agent_t agent, const Topology& topology, const std::vector<HostNode>& nodes) {
  AgentQuery ask;
  HFB_TRY(const PoolList pools, pools_of(agent));
  Gpu gpu{.agent = agent, .host = nearest_node(ask, agent, nodes), .info = {DeviceKind::amd_gpu}};
  HFB_TRY(gpu.info.targets, targets_of(agent));
  gpu.chip = amd_hardware(gpu.info.targets.accepted.front().processor);
  gpu.max_queue_size = ask.of<std::uint32_t>(agent, HSA_AGENT_INFO_QUEUE_MAX_SIZE);
  read_identity(ask, agent, gpu.info);
  read_limits(ask, agent, gpu.chip, gpu.info);
  read_memory(ask, pools, topology, gpu);
  gpu.info.waits_for_words = BuiltinKernels::exist_for(gpu.info.targets);
  gpu.info.has_cooperative_launch =
      gpu.info.waits_for_words && ask.of<bool>(agent, HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES);
  HFB_CHECK(ask.status());
  return gpu;
}

hsa_device_type_t type_of(AgentQuery& ask, hsa_agent_t agent) {
  return ask.of<hsa_device_type_t>(agent, HSA_AGENT_INFO_DEVICE);
}

// A NUMA node can have processors and no memory, so not every CPU agent will do.
Result<std::vector<HostNode>> describe_host(AgentQuery& ask, const std::vector<hsa_agent_t>& agents) {
  std::vector<HostNode> nodes;
  for (const hsa_agent_t agent : agents) {
    if (type_of(ask, agent) != HSA_DEVICE_TYPE_CPU) continue;
    HFB_TRY(const PoolList all, pools_of(agent));
    const auto kernargs = find_pool(ask, all, HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT);
    if (!kernargs) continue;
    const Pools pools = sort_pools(ask, all);
    nodes.push_back({agent, ask.of<std::uint32_t>(agent, HSA_AMD_AGENT_INFO_DRIVER_NODE_ID), pools,
                     pools.fine.value_or(*kernargs), *kernargs});
  }
  HFB_CHECK(ask.status());
  if (nodes.empty()) return fail(Errc::driver, "ROCr offers no host memory that a GPU can use");
  return nodes;
}

}  // namespace

std::vector<hsa_agent_t> Topology::gpu_agents() const {
  std::vector<hsa_agent_t> agents;
  agents.reserve(gpus.size());
  for (const Gpu& gpu : gpus) agents.push_back(gpu.agent);
  return agents;
}

Result<std::optional<hsa_amd_memory_pool_link_info_t>> describe_link(hsa_agent_t gpu, hsa_amd_memory_pool_t pool) {
  AgentQuery ask;
  const auto link = link_to(ask, gpu, pool);
  HFB_CHECK(ask.status());
  return link;
}

Result<Topology> discover_topology() {
  HFB_TRY(const auto agents, collect<hsa_agent_t>("list agents", api().iterate_agents));
  AgentQuery ask;
  HFB_TRY(const std::vector<HostNode> nodes, describe_host(ask, agents));
  Topology topology{.extension_version = ask.of_system_if_known<std::uint16_t>(kSystemInfoExtensionMinorVersion),
                    .has_svm = ask.of_system_if_known<bool>(HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED)};
  topology.has_virtual_memory =
      api().amd_vmem_address_reserve_align && ask.of_system_if_known<bool>(kSystemInfoHasVirtualMemory);
  HFB_CHECK(check(api().system_get_info(HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &topology.ticks_per_second),
                  "tell its clock rate"));
  for (const hsa_agent_t agent : agents) {
    if (type_of(ask, agent) != HSA_DEVICE_TYPE_GPU) continue;
    if (Result<Gpu> gpu = describe_gpu(agent, topology, nodes)) {
      topology.gpus.push_back(*std::move(gpu));
    } else {
      topology.gaps.push_back({topology.gpus.size() + topology.gaps.size(), gpu.error()});
    }
  }
  HFB_CHECK(ask.status());
  return topology;
}

}  // namespace hfb::hsa
