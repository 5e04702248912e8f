// What ROCr says about the machine: its agents, their memory pools, and each GPU's properties.
#pragma once

#include <vector>

#include "backends/hsa/api.h"
#include "runtime/device/device_info.h"

namespace hfb::hsa {

struct Gpu {
  hsa_agent_t agent;
  hsa_amd_memory_pool_t memory;  // its own, coarse-grained; the host's for a GPU that has none
  std::uint32_t max_queue_size;
  std::uint32_t max_blocks_yz;  // in each of those two directions
  bool has_host_atomics;        // over PCIe, they depend on every bridge between the GPU and the processor
  DeviceInfo info;
};

struct Topology {
  hsa_agent_t cpu;
  hsa_amd_memory_pool_t host_memory;  // fine-grained, so that both sides see each other's writes at once
  hsa_amd_memory_pool_t kernarg_memory;
  std::uint64_t ticks_per_second;
  std::vector<Gpu> gpus;

  std::vector<hsa_agent_t> gpu_agents() const;
  bool is_gpu(hsa_agent_t agent) const;
};

// ROCr must have started.
Result<Topology> discover_topology();

}  // namespace hfb::hsa
