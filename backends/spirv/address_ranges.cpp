#include "backends/spirv/address_ranges.h"

#include <mutex>

namespace hfb::spirv {

void AddressRanges::add(Bytes range) {
  const std::lock_guard lock(mutex_);
  ranges_[address_of(range.data())] = range;
}

void AddressRanges::remove(Bytes range) {
  const std::lock_guard lock(mutex_);
  ranges_.erase(address_of(range.data()));
}

bool AddressRanges::contains(const void* address) const {
  const std::shared_lock lock(mutex_);
  const auto after = ranges_.upper_bound(address_of(address));
  return after != ranges_.begin() && hfb::contains(std::prev(after)->second, address);
}

}  // namespace hfb::spirv
