#include "backends/hsa/device_heap.h"

namespace hfb::hsa {
namespace {

constexpr std::size_t kHeaderSize = std::size_t{128} << 10;

// The device finds a block's slab by rounding its address down to this.
constexpr std::uint64_t kSlabSize = std::uint64_t{2} << 20;

}  // namespace

Result<const std::byte*> DeviceHeap::header() {
  const std::lock_guard lock(mutex_);
  if (!header_) {
    HFB_TRY(auto memory, PoolMemory::allocate(gpu_.memory, kHeaderSize, {gpu_.agent}));
    HFB_CHECK(check(api().amd_memory_fill(memory->bytes().data(), 0, kHeaderSize / sizeof(std::uint32_t)),
                    "clear the device heap"));
    header_ = std::move(memory);
  }
  return header_->bytes().data();
}

std::uint64_t DeviceHeap::allocate(std::uint64_t size) {
  auto memory = PoolMemory::allocate(gpu_.memory, size, {gpu_.agent});
  // The driver aligns large blocks by itself, but does not promise to.
  const bool is_slab = size == kSlabSize;
  if (memory && is_slab && !is_aligned((*memory)->bytes().data(), kSlabSize)) {
    memory = PoolMemory::allocate(gpu_.memory, 2 * kSlabSize, {gpu_.agent});
  }
  if (!memory) return 0;
  const std::uint64_t address = align_up(address_of((*memory)->bytes().data()), is_slab ? kSlabSize : 1);
  const std::lock_guard lock(mutex_);
  slabs_[address] = *std::move(memory);
  return address;
}

void DeviceHeap::free(std::uint64_t address) {
  const std::lock_guard lock(mutex_);
  slabs_.erase(address);
}

}  // namespace hfb::hsa
