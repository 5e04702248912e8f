#include "backends/hsa/managed_memory.h"

#include <sys/mman.h>

namespace hfb::hsa {
namespace {

// The driver forgets a range when it is unmapped.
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

}  // namespace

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

Status advise_svm(Bytes range, Advice advice, hsa_agent_t here) {
  hsa_amd_svm_attribute_pair_t attribute = attribute_for(advice, here);
  return check(api().amd_svm_attributes_set(const_cast<std::byte*>(range.data()), range.size(), &attribute, 1),
               "take advice about managed memory");
}

}  // namespace hfb::hsa
