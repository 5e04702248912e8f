#include "backends/hsa/device.h"

#include <algorithm>
#include <bit>

#include "backends/hsa/module.h"
#include "backends/hsa/newer_rocr.h"
#include "backends/hsa/queue.h"
#include "backends/hsa/transfer.h"

namespace hfb::hsa {

HsaDevice::HsaDevice(const Topology& topology, const Gpu& gpu, HostRanges& host_ranges,
                     std::function<Status()> on_first_use)
    : Device(gpu.info),
      topology_(topology),
      gpu_(gpu),
      host_ranges_(host_ranges),
      on_first_use_(std::move(on_first_use)),
      health_(topology.ticks_per_second),
      staging_(topology),
      heap_(gpu) {}

Result<std::unique_ptr<Module>> HsaDevice::load(const ModuleSource& source) { return load_module(*this, source); }

Result<std::shared_ptr<Ring>> HsaDevice::ring(std::size_t index) {
  if (!rings_[index]) {
    HFB_CHECK(health_.status());
    HFB_CHECK(on_first_use_());
    HFB_TRY(rings_[index], Ring::create(*this, RingSet{1} << index));
  }
  return rings_[index];
}

Result<std::unique_ptr<Queue>> HsaDevice::create_queue() {
  const std::lock_guard lock(mutex_);
  // An idle ring is as good as a new one, and comes first.
  const auto streams_on = [](const std::shared_ptr<Ring>& ring) { return ring ? ring.use_count() - 1 : 0; };
  const auto least_used = std::ranges::min_element(rings_.begin(), rings_.begin() + kStreamRings, {}, streams_on);
  HFB_TRY(std::shared_ptr<Ring> chosen, ring(static_cast<std::size_t>(least_used - rings_.begin())));
  return make_queue(*this, std::move(chosen));
}

Result<Ring*> HsaDevice::service_ring() {
  const std::lock_guard lock(mutex_);
  HFB_TRY(const std::shared_ptr<Ring> service, ring(kServiceRing));
  return service.get();
}

Status HsaDevice::drain(RingSet rings) {
  for (std::size_t index = 0; index < rings_.size(); ++index) {
    if (!(rings >> index & 1)) continue;
    std::unique_lock lock(mutex_);
    Ring* used = rings_[index].get();
    lock.unlock();
    if (used) HFB_CHECK(used->synchronize());
  }
  return {};
}

void HsaDevice::tidy_rings() {
  const std::lock_guard lock(mutex_);
  for (const std::shared_ptr<Ring>& ring : rings_) {
    if (ring) ring->tidy();
  }
}

// Without page migration, which most GPUs lack, managed memory is host memory that the GPUs reach over the bus.
Result<std::unique_ptr<Memory>> HsaDevice::allocate(MemoryKind kind, std::size_t size) {
  const bool on_host = kind != MemoryKind::device || gpu_.memory.handle == topology_.host_memory.handle;
  HFB_TRY(auto memory, on_host ? PoolMemory::allocate(topology_.host_memory, size, topology_.gpu_agents())
                               : PoolMemory::allocate(gpu_.memory, size, {}));
  if (on_host) memory->list_in(host_ranges_);
  return memory;
}

Result<std::unique_ptr<Memory>> HsaDevice::pin(MutableBytes host) {
  return lock_host_memory(topology_, host_ranges_, host);
}

Status HsaDevice::write_now(MutableBytes to, Bytes from) {
  HFB_TRY(Ring * service, service_ring());
  HFB_CHECK(copy_memory(*this, *service, to, from));
  return service->synchronize();
}

bool HsaDevice::knows(const void* address) {
  const auto mapping = find_mapping(address);
  return mapping && mapping->has_value();
}

std::optional<std::uint64_t> HsaDevice::free_memory() {
  std::uint64_t available = 0;
  const auto attribute = std::bit_cast<hsa_agent_info_t>(kAgentInfoMemoryAvailable);
  if (api().agent_get_info(gpu_.agent, attribute, &available) != HSA_STATUS_SUCCESS) return std::nullopt;
  return available;
}

Result<bool> HsaDevice::can_access(const Device& owner) {
  hsa_amd_memory_pool_access_t access = HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
  HFB_CHECK(check(api().amd_agent_memory_pool_get_info(gpu_.agent, static_cast<const HsaDevice&>(owner).gpu_.memory,
                                                       HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS, &access),
                  "tell whether two GPUs are peers"));
  return access != HSA_AMD_MEMORY_POOL_ACCESS_NEVER_ALLOWED;
}

Status HsaDevice::map_peer_memory(Memory& memory) { return static_cast<PoolMemory&>(memory).add_user(gpu_.agent); }

}  // namespace hfb::hsa
