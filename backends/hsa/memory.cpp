#include "backends/hsa/memory.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "backends/hsa/managed_memory.h"
#include "backends/hsa/newer_rocr.h"

namespace hfb::hsa {
namespace {

class LockedMemory final : public Memory {
 public:
  LockedMemory(HostRanges& ranges, MutableBytes host, std::byte* alias)
      : Memory({alias, host.size()}), host_(host.data()), listing_(ranges.add(host, alias)) {}
  ~LockedMemory() override { api().amd_memory_unlock(host_); }

 private:
  std::byte* host_;
  HostRanges::Listing listing_;
};

hsa_amd_memory_pool_t host_pool(const HostNode& node, Coherence coherence) {
  if (coherence == Coherence::coarse) return node.pools.coarse.value_or(node.memory);
  // ROCr makes the pool for kernel arguments uncached.
  return coherence == Coherence::uncached ? node.pools.uncached.value_or(node.kernargs) : node.memory;
}

// Uncached memory is fine-grained too, and before there was a pool for it, fine-grained VRAM was uncached.
Result<PoolChoice> device_pool(const Topology& topology, const Gpu& gpu, const MemoryRequest& request) {
  if (request.contiguous && topology.extension_version < kVersionWithAllocationFlags) {
    return fail(Errc::unsupported, "contiguous device memory needs ROCr 6.3 or later");
  }
  const std::uint32_t flags = request.contiguous ? kAllocateContiguous : 0;
  if (request.coherence == Coherence::usual || request.coherence == Coherence::coarse)
    return PoolChoice(gpu.memory, flags);
  const Pools& pools = gpu.pools;
  if (request.coherence == Coherence::fine && pools.fine) return PoolChoice(*pools.fine, flags);
  if (pools.uncached) return PoolChoice(*pools.uncached, flags);
  if (topology.extension_version >= kVersionWithUncachedFlag)
    return PoolChoice(pools.fine.value_or(gpu.memory), flags | kAllocateUncached);
  if (pools.fine) return PoolChoice(*pools.fine, flags);
  return fail(Errc::unsupported,
              "this ROCr offers no fine-grained memory on this GPU unless HSA_FORCE_FINE_GRAIN_PCIE=1 is set");
}

}  // namespace

Result<std::unique_ptr<PoolMemory>> PoolMemory::allocate(PoolChoice source, std::size_t size,
                                                         std::vector<hsa_agent_t> users) {
  void* address = nullptr;
  if (const hsa_status_t status = api().amd_memory_pool_allocate(source.pool, size, source.flags, &address)) {
    return check(status, concat("allocate ", size, " bytes")).error();
  }
  auto memory = std::make_unique<PoolMemory>(MutableBytes(static_cast<std::byte*>(address), size));
  if (!users.empty()) HFB_CHECK(memory->allow(std::move(users)));
  return memory;
}

PoolMemory::~PoolMemory() {
  listing_.reset();  // before another thread can be given the address
  api().amd_memory_pool_free(bytes().data());
}

Status PoolMemory::add_user(hsa_agent_t agent) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::count(users_, agent.handle, &hsa_agent_t::handle) > 0) return {};
  std::vector<hsa_agent_t> users = users_;
  users.push_back(agent);
  return allow(std::move(users));
}

// The list replaces the one before, so it always names every user.
Status PoolMemory::allow(std::vector<hsa_agent_t> users) {
  HFB_CHECK(check(
      api().amd_agents_allow_access(static_cast<std::uint32_t>(users.size()), users.data(), nullptr, bytes().data()),
      "map memory for a GPU"));
  users_ = std::move(users);
  return {};
}

Result<std::optional<hsa_amd_pointer_info_t>> find_mapping(const void* address) {
  hsa_amd_pointer_info_t info{.size = sizeof info};
  HFB_CHECK(check(api().amd_pointer_info(const_cast<void*>(address), &info, nullptr, nullptr, nullptr),
                  "describe an address"));
  const auto type = std::bit_cast<int>(info.type);
  return type == HSA_EXT_POINTER_TYPE_UNKNOWN || type == kPointerTypeReserved ? std::nullopt : std::optional(info);
}

Result<bool> is_mapped_for(const void* address, hsa_agent_t gpu) {
  hsa_amd_pointer_info_t info{.size = sizeof info};
  std::uint32_t count = 0;
  hsa_agent_t* users = nullptr;
  const hsa_status_t status = api().amd_pointer_info(const_cast<void*>(address), &info, std::malloc, &count, &users);
  const std::unique_ptr<hsa_agent_t, decltype(&std::free)> owner(users, std::free);
  HFB_CHECK(check(status, "describe an address"));
  return std::ranges::count(std::span(users, count), gpu.handle, &hsa_agent_t::handle) > 0;
}

Result<std::unique_ptr<Memory>> allocate_for_program(const Topology& topology, const Gpu& gpu, HostRanges& ranges,
                                                     const MemoryRequest& request) {
  if (request.kind == MemoryKind::device && gpu.pools.coarse) {
    HFB_TRY(const PoolChoice source, device_pool(topology, gpu, request));
    HFB_TRY(auto memory, PoolMemory::allocate(source, request.size, {}));
    return memory;
  }
  if (request.contiguous) return fail(Errc::unsupported, "only a GPU's own memory can be contiguous");
  if (request.kind == MemoryKind::managed && topology.has_svm) return allocate_svm(topology, ranges, request.size);
  // Managed memory that cannot change its coherence is coarse-grained, since PCIe carries only some of the atomics.
  const Coherence coherence = request.kind == MemoryKind::managed ? Coherence::coarse : request.coherence;
  HFB_TRY(auto memory, PoolMemory::allocate(host_pool(gpu.host, coherence), request.size, topology.gpu_agents()));
  memory->list_in(ranges);
  return memory;
}

Result<std::unique_ptr<Memory>> lock_host_memory(const Topology& topology, const Gpu& gpu, HostRanges& ranges,
                                                 MutableBytes host, Coherence coherence) {
  std::vector<hsa_agent_t> agents = topology.gpu_agents();
  void* alias = nullptr;
  HFB_CHECK(
      check(api().amd_memory_lock_to_pool(host.data(), host.size(), agents.data(), static_cast<int>(agents.size()),
                                          host_pool(gpu.host, coherence), 0, &alias),
            "lock host memory"));
  return std::make_unique<LockedMemory>(ranges, host, static_cast<std::byte*>(alias));
}

}  // namespace hfb::hsa
