// The memory that a backend has handed out, which tells it from ordinary host memory.
#pragma once

#include <map>
#include <shared_mutex>

#include "runtime/base/bytes.h"

namespace hfb::spirv {

// Safe from any thread. Ranges do not overlap.
class AddressRanges {
 public:
  void add(Bytes range);
  void remove(Bytes range);
  bool contains(const void* address) const;

 private:
  mutable std::shared_mutex mutex_;
  std::map<std::uintptr_t, Bytes> ranges_;
};

// A copy from ordinary host memory must have read it by the time it returns. Up to this size the source is duplicated,
// which spares the caller a wait for the queue.
inline constexpr std::size_t kLargestStagedCopy = std::size_t{1} << 20;

}  // namespace hfb::spirv
