#include "backends/hsa/virtual_memory.h"

#include <array>
#include <bit>

#include "backends/hsa/device.h"

namespace hfb::hsa {
namespace {

// What ROCr gives as the granule of every pool, and recommends for a GPU's.
constexpr std::size_t kSmallPage = 4096;
constexpr std::size_t kLargePage = std::size_t{2} << 20;

class Reservation final : public Memory {
 public:
  using Memory::Memory;
  ~Reservation() override { api().amd_vmem_address_free(bytes().data(), bytes().size()); }
};

class HsaPhysicalMemory final : public PhysicalMemory {
 public:
  Result<Descriptor> share() override {
    int descriptor = -1;
    HFB_CHECK(check(api().amd_vmem_export_shareable_handle(&descriptor, handle.get(), 0), "export physical memory"));
    return Descriptor{descriptor};
  }

  Owned<PhysicalHandle, &Api::amd_vmem_handle_release> handle;
};

class HsaMapping final : public Mapping {
 public:
  HsaMapping(HsaDevice& owner, MutableBytes range)
      : Mapping(range), ranges_(owner.machine().mapped_ranges), note_{&owner} {}
  ~HsaMapping() override {
    listing_.reset();
    api().amd_vmem_unmap(bytes().data(), bytes().size());
  }

  void list() { listing_ = ranges_.add(bytes(), note_); }

  Status set_access(Device& user, Access access) override {
    constexpr auto kNone = std::bit_cast<hsa_access_permission_t>(0);  // which ROCr 5.2's header does not name
    constexpr std::array kPermissions = {kNone, HSA_ACCESS_PERMISSION_RO, HSA_ACCESS_PERMISSION_RW};
    auto& gpu = static_cast<HsaDevice&>(user);
    const AgentAccess wanted{kPermissions.at(static_cast<std::size_t>(access)), gpu.gpu().agent};
    HFB_CHECK(
        check(api().amd_vmem_set_access(bytes().data(), bytes().size(), &wanted, 1), "give a GPU access to memory"));
    note_.access[&gpu] = access;
    list();
    return {};
  }

 private:
  MappedRanges& ranges_;
  MappedNote note_;
  MappedRanges::Listing listing_;
};

class HsaVirtualMemory final : public VirtualMemory {
 public:
  explicit HsaVirtualMemory(HsaDevice& device) : device_(device) {}

  std::size_t granularity() const override { return kSmallPage; }
  std::size_t best_granularity() const override { return kLargePage; }

  Result<std::unique_ptr<Memory>> reserve(std::size_t size, std::size_t alignment, const void* wish) override {
    void* start = nullptr;
    HFB_CHECK(
        check(api().amd_vmem_address_reserve_align(&start, size, address_of(wish), std::max(alignment, kSmallPage), 0),
              concat("reserve ", size, " bytes of addresses")));
    return std::make_unique<Reservation>(MutableBytes(static_cast<std::byte*>(start), size));
  }

  Result<std::unique_ptr<PhysicalMemory>> create(std::size_t size, Coherence coherence) override {
    HFB_TRY(const PoolChoice source,
            device_pool(device_.topology(), device_.gpu(), {MemoryKind::device, size, coherence}));
    auto memory = std::make_unique<HsaPhysicalMemory>();
    HFB_CHECK(
        check(api().amd_vmem_handle_create(source.pool, size, PhysicalKind::pinned, source.flags, memory->handle.out()),
              concat("allocate ", size, " bytes")));
    return memory;
  }

  Result<std::unique_ptr<PhysicalMemory>> open(Descriptor shared) override {
    auto memory = std::make_unique<HsaPhysicalMemory>();
    const hsa_status_t status = api().amd_vmem_import_shareable_handle(static_cast<int>(shared), memory->handle.out());
    if (status == HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS) {
      return fail(Errc::invalid_argument, "descriptor ", static_cast<int>(shared), " is not a GPU's exported memory");
    }
    HFB_CHECK(check(status, "import physical memory"));
    return memory;
  }

  Result<std::unique_ptr<Mapping>> map(MutableBytes range, PhysicalMemory& memory) override {
    const PhysicalHandle handle = static_cast<HsaPhysicalMemory&>(memory).handle.get();
    HFB_CHECK(
        check(api().amd_vmem_map(range.data(), range.size(), 0, handle, 0), concat("map ", range.size(), " bytes")));
    auto mapping = std::make_unique<HsaMapping>(device_, range);
    mapping->list();
    return mapping;
  }

 private:
  HsaDevice& device_;
};

}  // namespace

std::unique_ptr<VirtualMemory> make_virtual_memory(HsaDevice& device) {
  return std::make_unique<HsaVirtualMemory>(device);
}

}  // namespace hfb::hsa
