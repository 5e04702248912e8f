// What ROCr says about the machine: its agents, their memory pools, and each GPU's properties.
#pragma once

#include <vector>

#include "backends/hsa/api.h"
#include "runtime/device/backend.h"
#include "runtime/format/amdgpu/processors.h"

namespace hfb::hsa {

// The pools of one agent, by how coherent their memory is.
struct Pools {
  std::optional<hsa_amd_memory_pool_t> coarse;
  std::optional<hsa_amd_memory_pool_t> fine;
  std::optional<hsa_amd_memory_pool_t> uncached;
};

// A NUMA node that has memory.
struct HostNode {
  hsa_agent_t cpu;
  std::uint32_t number;
  Pools pools;
  hsa_amd_memory_pool_t memory;  // fine-grained, so that both sides see each other's writes at once
  hsa_amd_memory_pool_t kernargs;
};

struct Gpu {
  hsa_agent_t agent;
  HostNode host;                 // the nearest
  Pools pools;                   // none for a GPU that has no memory of its own
  hsa_amd_memory_pool_t memory;  // its own, coarse-grained, or else the host's
  AmdHardware chip;
  std::uint32_t max_queue_size;
  bool is_linked_by_xgmi;  // to the processor, and not by PCIe
  DeviceInfo info;
};

struct Topology {
  std::uint64_t ticks_per_second;
  std::uint16_t extension_version;  // the minor one of AMD's; 0 before ROCr told it
  bool has_svm;                     // the kernel driver can map and migrate ordinary host memory
  bool has_virtual_memory;
  std::vector<Gpu> gpus;
  std::vector<Backend::Gap> gaps;

  std::vector<hsa_agent_t> gpu_agents() const;
};

// From a GPU to a pool of another agent. Absent if the memory is the GPU's own, as on an old APU.
Result<std::optional<hsa_amd_memory_pool_link_info_t>> describe_link(hsa_agent_t gpu, hsa_amd_memory_pool_t pool);

// ROCr must have started.
Result<Topology> discover_topology();

}  // namespace hfb::hsa
