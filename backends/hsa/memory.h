// Memory from ROCr's pools, and host memory that is locked for the GPUs.
#pragma once

#include <mutex>
#include <span>

#include "backends/hsa/topology.h"
#include "runtime/device/device.h"

namespace hfb::hsa {

class PoolMemory final : public Memory {
 public:
  // `users` may be empty for a GPU's own pool.
  static Result<std::unique_ptr<PoolMemory>> allocate(hsa_amd_memory_pool_t pool, std::size_t size,
                                                      std::vector<hsa_agent_t> users);
  ~PoolMemory() override;

  // Safe from any thread.
  Status add_user(hsa_agent_t agent);

 private:
  using Memory::Memory;
  Status allow(std::vector<hsa_agent_t> users);

  std::mutex mutex_;
  std::vector<hsa_agent_t> users_;
};

// What ROCr has mapped at an address. Absent for ordinary host memory, which no GPU can see.
std::optional<hsa_amd_pointer_info_t> find_mapping(const void* address);

Result<std::unique_ptr<Memory>> lock_host_memory(const Topology& topology, MutableBytes host);

}  // namespace hfb::hsa
