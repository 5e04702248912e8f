// Memory from ROCr's pools, managed memory, and host memory that is locked for the GPUs.
#pragma once

#include <map>
#include <mutex>
#include <span>

#include "backends/hsa/topology.h"
#include "runtime/device/address_ranges.h"
#include "runtime/device/device.h"

namespace hfb::hsa {

// The host memory that we have mapped for every GPU, each range with its address there. ROCr cannot be asked: where the
// kernel offers shared virtual memory, as recent ones do, it does not know the memory that it has locked.
using HostRanges = AddressRanges<std::byte*>;

class HsaDevice;

// Device memory that is mapped by hand, or is another process's. Not every ROCr can be asked about it.
struct MappedNote {
  HsaDevice* owner;
  std::map<HsaDevice*, Access> access;
};
using MappedRanges = AddressRanges<MappedNote>;

// What all the GPUs share. Owned by the backend, which outlives everything that refers to it. Safe from any thread.
struct Machine {
  Topology topology{};
  std::vector<HsaDevice*> devices;  // in the order of the topology's; fixed once the backend is open
  HostRanges host_ranges;
  MappedRanges mapped_ranges;
  AddressRanges<> borrowed_pages;

  // Null unless it is one of the GPUs.
  HsaDevice* device_of(hsa_agent_t agent) const;
};

// Where an allocation is to come from.
struct PoolChoice {
  PoolChoice(hsa_amd_memory_pool_t pool, std::uint32_t flags = 0) : pool(pool), flags(flags) {}

  hsa_amd_memory_pool_t pool;
  std::uint32_t flags;
};

// For a GPU that has memory of its own.
Result<PoolChoice> device_pool(const Topology& topology, const Gpu& gpu, const MemoryRequest& request);

class PoolMemory final : public Memory {
 public:
  // `users` may be empty for a GPU's own pool.
  static Result<std::unique_ptr<PoolMemory>> allocate(PoolChoice source, std::size_t size,
                                                      std::vector<hsa_agent_t> users);

  // Takes over what ROCr has allocated.
  explicit PoolMemory(MutableBytes bytes) : Memory(bytes) {}
  ~PoolMemory() override;

  void list_in(HostRanges& ranges) { listing_ = ranges.add(bytes(), bytes().data()); }

  // Safe from any thread.
  Status add_user(hsa_agent_t agent);

 private:
  Status allow(std::vector<hsa_agent_t> users);

  std::mutex mutex_;
  std::vector<hsa_agent_t> users_;
  HostRanges::Listing listing_;
};

// What ROCr has mapped at an address. Absent for ordinary host memory, which no GPU can see.
Result<std::optional<hsa_amd_pointer_info_t>> find_mapping(const void* address);

Result<bool> is_mapped_for(const void* address, hsa_agent_t gpu);

}  // namespace hfb::hsa
