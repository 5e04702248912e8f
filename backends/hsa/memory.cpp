#include "backends/hsa/memory.h"
#include <sys/mman.h>
#include <algorithm>
#include <bit>
#include <cstdlib>
#include "backends/hsa/device.h"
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

// Another process's allocation.
class AttachedMemory final : public Memory {
 public:
  using Memory::Memory;
  ~AttachedMemory() override {
    listing.reset();
    api().amd_ipc_memory_detach(bytes().data());
  }

  MappedRanges::Listing listing;
};

hsa_amd_memory_pool_t host_pool(const HostNode& node, Coherence coherence) {
  if (coherence == Coherence::coarse) return node.pools.coarse.value_or(node.memory);
  // ROCr makes the pool for kernel arguments uncached.
  return coherence == Coherence::uncached ? node.pools.uncached.value_or(node.kernargs) : node.memory;
}

// Managed memory where the kernel driver has shared virtual memory: ordinary pages, which it maps for the GPUs and
// moves as it is advised to. The driver forgets a range when it is unmapped.
class SvmMemory final : public Memory {
 public:
  using Memory::Memory;
  ~SvmMemory() override {
    listing_.reset();
    munmap(bytes().data(), bytes().size());
  }

  void list_in(HostRanges& ranges) { listing_ = ranges.add(bytes(), bytes().data()); }

 private:
  HostRanges::Listing listing_;
};

hsa_amd_svm_attribute_pair_t attribute_for(Advice advice, hsa_agent_t here) {
  switch (advice) {
    case Advice::read_mostly: return {HSA_AMD_SVM_ATTRIB_READ_MOSTLY, 1};
    case Advice::not_read_mostly: return {HSA_AMD_SVM_ATTRIB_READ_MOSTLY, 0};
    case Advice::preferred_here: return {HSA_AMD_SVM_ATTRIB_PREFERRED_LOCATION, here.handle};
    case Advice::preferred_nowhere: return {HSA_AMD_SVM_ATTRIB_PREFERRED_LOCATION, 0};
    case Advice::accessed_from_here: return {HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE_IN_PLACE, here.handle};
    case Advice::not_accessed_from_here: return {HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE, here.handle};
    case Advice::coarse_grained: return {HSA_AMD_SVM_ATTRIB_GLOBAL_FLAG, HSA_AMD_SVM_GLOBAL_FLAG_COARSE_GRAINED};
    case Advice::fine_grained: break;
  }
  return {HSA_AMD_SVM_ATTRIB_GLOBAL_FLAG, HSA_AMD_SVM_GLOBAL_FLAG_FINE_GRAINED};
}

Result<std::unique_ptr<Memory>> allocate_svm(const Topology& topology, HostRanges& ranges, std::size_t size) {
  // Without XNACK a GPU cannot fault pages in, so each is given access beforehand.
  std::vector<hsa_amd_svm_attribute_pair_t> access;
  access.reserve(topology.gpus.size());
  for (const Gpu& gpu : topology.gpus) access.push_back({HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE, gpu.agent.handle});

  void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return fail(Errc::out_of_memory, "cannot allocate ", size, " bytes of managed memory");
  auto memory = std::make_unique<SvmMemory>(MutableBytes(static_cast<std::byte*>(start), size));
  const hsa_status_t status = api().amd_svm_attributes_set(start, size, access.data(), access.size());
  // ROCr has only this status for the driver's refusal, which comes when the pages would not fit in memory.
  HFB_CHECK(check(status == HSA_STATUS_ERROR ? HSA_STATUS_ERROR_OUT_OF_RESOURCES : status,
                  concat("map ", size, " bytes of managed memory")));
  memory->list_in(ranges);
  return memory;
}

}  // namespace

HsaDevice* Machine::device_of(hsa_agent_t agent) const {
  const auto found =
      std::ranges::find(devices, agent.handle, [](const HsaDevice* device) { return device->gpu().agent.handle; });
  return found == devices.end() ? nullptr : *found;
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

// It comes from the GPU, or from the NUMA node next to it.
Result<std::unique_ptr<Memory>> HsaDevice::allocate(const MemoryRequest& request) {
  if (request.kind == MemoryKind::device && gpu_.pools.coarse) {
    HFB_TRY(const PoolChoice source, device_pool(topology_, gpu_, request));
    HFB_TRY(auto memory, PoolMemory::allocate(source, request.size, {}));
    return memory;
  }
  if (request.contiguous) return fail(Errc::unsupported, "only a GPU's own memory can be contiguous");
  if (request.kind == MemoryKind::managed && topology_.has_svm)
    return allocate_svm(topology_, machine_.host_ranges, request.size);
  // Managed memory that cannot change its coherence is coarse-grained, since PCIe carries only some of the atomics.
  const Coherence coherence = request.kind == MemoryKind::managed ? Coherence::coarse : request.coherence;
  HFB_TRY(auto memory, PoolMemory::allocate(host_pool(gpu_.host, coherence), request.size, topology_.gpu_agents()));
  memory->list_in(machine_.host_ranges);
  return memory;
}

Result<std::unique_ptr<Memory>> HsaDevice::pin(MutableBytes host, Coherence coherence) {
  std::vector<hsa_agent_t> agents = topology_.gpu_agents();
  void* alias = nullptr;
  HFB_CHECK(
      check(api().amd_memory_lock_to_pool(host.data(), host.size(), agents.data(), static_cast<int>(agents.size()),
                                          host_pool(gpu_.host, coherence), 0, &alias),
            "lock host memory"));
  return std::make_unique<LockedMemory>(machine_.host_ranges, host, static_cast<std::byte*>(alias));
}

// It holds for the whole pages that `range` touches.
Status HsaDevice::advise(Bytes range, Advice advice, const Device* here) {
  if (!topology_.has_svm) {
    if (advice != Advice::fine_grained) return {};
    return fail(Errc::unsupported, "managed memory is always coarse-grained here, since the kernel driver has no ",
                "shared virtual memory. Use hipHostMalloc for fine-grained memory.");
  }
  hsa_amd_svm_attribute_pair_t attribute = attribute_for(advice, agent_of(here));
  return check(api().amd_svm_attributes_set(const_cast<std::byte*>(range.data()), range.size(), &attribute, 1),
               "take advice about managed memory");
}

Result<Advised> HsaDevice::advice_for(Bytes range) {
  if (!topology_.has_svm) return Device::advice_for(range);
  enum : std::size_t { kReadMostly, kPreferred, kPrefetched, kCoherence, kFirstGpu };
  std::vector<hsa_amd_svm_attribute_pair_t> answers{{HSA_AMD_SVM_ATTRIB_READ_MOSTLY},
                                                    {HSA_AMD_SVM_ATTRIB_PREFERRED_LOCATION},
                                                    {HSA_AMD_SVM_ATTRIB_PREFETCH_LOCATION},
                                                    {HSA_AMD_SVM_ATTRIB_GLOBAL_FLAG}};
  for (const hsa_agent_t agent : topology_.gpu_agents())
    answers.push_back({HSA_AMD_SVM_ATTRIB_ACCESS_QUERY, agent.handle});
  answers.push_back({HSA_AMD_SVM_ATTRIB_ACCESS_QUERY, gpu_.host.cpu.handle});
  HFB_CHECK(check(
      api().amd_svm_attributes_get(const_cast<std::byte*>(range.data()), range.size(), answers.data(), answers.size()),
      "describe managed memory"));

  const auto place = [&](std::size_t index) -> std::optional<const Device*> {
    if (answers[index].value == 0) return std::nullopt;
    return machine_.device_of({answers[index].value});
  };
  Advised advised{answers[kReadMostly].value != 0, place(kPreferred), place(kPrefetched)};
  if (answers[kCoherence].value == HSA_AMD_SVM_GLOBAL_FLAG_FINE_GRAINED) advised.coherence = Coherence::fine;
  if (answers[kCoherence].value == HSA_AMD_SVM_GLOBAL_FLAG_COARSE_GRAINED) advised.coherence = Coherence::coarse;
  for (const hsa_amd_svm_attribute_pair_t& answer : std::span(answers).subspan(kFirstGpu)) {
    if (answer.attribute == HSA_AMD_SVM_ATTRIB_AGENT_ACCESSIBLE_IN_PLACE) {
      advised.accessed_from.push_back(machine_.device_of({answer.value}));
    }
  }
  return advised;
}

Result<SharedMemoryName> HsaDevice::share(MutableBytes memory) {
  hsa_amd_ipc_memory_t name{};
  // Older releases take only the size that they report, which they round up.
  HFB_TRY(const auto mapping, find_mapping(memory.data()));
  const hsa_status_t status =
      api().amd_ipc_memory_create(memory.data(), mapping ? mapping->sizeInBytes : memory.size(), &name);
  if (status == HSA_STATUS_ERROR_INVALID_ARGUMENT) {
    return fail(Errc::invalid_argument, "ROCr will not share the memory at ", hex(memory.data()),
                ". With Linux's own amdgpu driver, it needs HSA_ENABLE_IPC_MODE_LEGACY=0.");
  }
  HFB_CHECK(check(status, "share memory with other processes"));
  return std::bit_cast<SharedMemoryName>(name);
}

Result<std::unique_ptr<Memory>> HsaDevice::attach(const SharedMemoryName& name, std::size_t size) {
  MappedNote note{this};
  std::vector<hsa_agent_t> users;
  for (HsaDevice* device : machine_.devices) {
    HFB_TRY(const bool is_user, device == this ? true : device->can_access(*this));
    if (!is_user) continue;
    note.access[device] = Access::read_and_write;
    users.push_back(device->gpu_.agent);
  }
  const auto handle = std::bit_cast<hsa_amd_ipc_memory_t>(name);
  void* start = nullptr;
  const hsa_status_t status =
      api().amd_ipc_memory_attach(&handle, size, static_cast<std::uint32_t>(users.size()), users.data(), &start);
  if (status == HSA_STATUS_ERROR_INVALID_ARGUMENT) {
    return fail(Errc::invalid_argument, "the handle names no memory: it has been freed, or its process has ended");
  }
  HFB_CHECK(check(status, "map another process's memory"));
  auto memory = std::make_unique<AttachedMemory>(MutableBytes(static_cast<std::byte*>(start), size));
  memory->listing = machine_.mapped_ranges.add(memory->bytes(), std::move(note));
  return memory;
}

bool HsaDevice::knows(const void* address) {
  const auto mapping = find_mapping(address);
  return mapping && mapping->has_value();
}

// Only what comes from ROCr's pools counts. ROCr does not tell the program's from what we keep in pools of our own.
std::optional<ForeignMemory> HsaDevice::find_foreign(const void* address) {
  const auto mapping = find_mapping(address);
  if (!mapping || !*mapping || (*mapping)->type != HSA_EXT_POINTER_TYPE_HSA) return std::nullopt;
  const hsa_amd_pointer_info_t& info = **mapping;
  const MutableBytes bytes(static_cast<std::byte*>(info.agentBaseAddress), info.sizeInBytes);
  if (const HsaDevice* owner = machine_.device_of(info.agentOwner)) {
    return owner == this ? std::optional(ForeignMemory{bytes, MemoryKind::device}) : std::nullopt;
  }
  const Result<bool> is_reached = is_mapped_for(address, gpu_.agent);
  return is_reached && *is_reached ? std::optional(ForeignMemory{bytes, MemoryKind::pinned}) : std::nullopt;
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

// ROCr gives a path's length as a NUMA distance, to which the kernel driver adds a fixed amount for each hop.
Result<PeerLink> HsaDevice::link_to(const Device& owner) {
  constexpr std::uint32_t kXgmiHop = 15, kOtherHop = 20;
  HFB_TRY(const auto link, describe_link(gpu_.agent, static_cast<const HsaDevice&>(owner).gpu_.memory));
  if (!link) return PeerLink{};
  const std::uint32_t hop = link->link_type == HSA_AMD_LINK_INFO_TYPE_XGMI ? kXgmiHop : kOtherHop;
  return PeerLink{link->link_type, std::max(link->numa_distance / hop, 1U),
                  link->atomic_support_32bit || link->atomic_support_64bit};
}

Status HsaDevice::map_peer_memory(Memory& memory) { return static_cast<PoolMemory&>(memory).add_user(gpu_.agent); }

}  // namespace hfb::hsa
