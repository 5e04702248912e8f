// The host's part in `malloc` and `new` on the device.
//
// The device library does the allocating. It needs a zeroed header to keep its books in, and asks the host for slabs.
#pragma once

#include <map>

#include "backends/hsa/memory.h"

namespace hfb::hsa {

// Safe from any thread.
class DeviceHeap {
 public:
  explicit DeviceHeap(const Gpu& gpu) : gpu_(gpu) {}

  Result<const std::byte*> header();

  // 0 if there is no memory.
  std::uint64_t allocate(std::uint64_t size);
  void free(std::uint64_t address);

 private:
  const Gpu& gpu_;
  std::mutex mutex_;
  std::unique_ptr<Memory> header_;
  std::map<std::uint64_t, std::unique_ptr<Memory>> slabs_;
};

}  // namespace hfb::hsa
