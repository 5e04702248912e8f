#include "backends/hsa/staging.h"

namespace hfb::hsa {
namespace {

// Copies are fastest on whole cache lines.
constexpr std::size_t kBufferAlignment = 256;

constexpr std::size_t kPageSize = 4096;

class BorrowedPages final : public Memory {
 public:
  BorrowedPages(MutableBytes alias, std::byte* host, AddressRanges<>::Listing claim)
      : Memory(alias), host_(host), claim_(std::move(claim)) {}
  ~BorrowedPages() override { api().amd_memory_unlock(host_); }

 private:
  std::byte* host_;
  AddressRanges<>::Listing claim_;
};

}  // namespace

Result<StagingBuffer> StagingPool::take(std::size_t size) {
  const std::lock_guard lock(current_mutex_);
  std::shared_ptr<Memory> block = current_.lock();
  if (!block || current_used_ + size > kBlockSize) {
    HFB_TRY(block,
            blocks_.take([this] { return PoolMemory::allocate(node_.memory, kBlockSize, topology_.gpu_agents()); }));
    current_ = block;
    current_used_ = 0;
  }
  const MutableBytes bytes = block->bytes().subspan(current_used_, size);
  current_used_ += align_up(size, kBufferAlignment);
  return StagingBuffer{bytes, std::move(block)};
}

std::unique_ptr<Memory> borrow_pages(Machine& machine, const HostNode& node, MutableBytes host,
                                     std::vector<hsa_agent_t> users) {
  const std::size_t lead = address_of(host.data()) % kPageSize;
  const Bytes pages(host.data() - lead, align_up(lead + host.size(), kPageSize));
  const auto mapping = find_mapping(host.data());
  if (!mapping || *mapping || !machine.host_ranges.overlapping(pages).empty()) return nullptr;
  AddressRanges<>::Listing claim = machine.borrowed_pages.add_if_vacant(pages);
  void* alias = nullptr;
  if (!claim || api().amd_memory_lock_to_pool(host.data(), host.size(), users.data(), static_cast<int>(users.size()),
                                              node.memory, 0, &alias) != HSA_STATUS_SUCCESS) {
    return nullptr;
  }
  return std::make_unique<BorrowedPages>(MutableBytes(static_cast<std::byte*>(alias), host.size()), host.data(),
                                         std::move(claim));
}

}  // namespace hfb::hsa
