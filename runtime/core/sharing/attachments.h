// The allocations of other processes that this one has opened.
#pragma once

#include "runtime/core/memory.h"

namespace hfb::hip {

// Safe from any thread. Opening one again on the same device counts a reference, and gives the same address.
class Attachments {
 public:
  explicit Attachments(Allocations& allocations) : allocations_(allocations) {}

  Result<std::byte*> open(Device& device, const SharedMemoryName& name, std::size_t size);

  // Takes any address in it, and says whether that was the last reference. It is unmapped once nothing holds it.
  Result<bool> close(const void* pointer);

  void close_all(const Device& device);

 private:
  struct Attachment {
    std::shared_ptr<Memory> memory;
    std::uint64_t references = 0;
  };
  using Key = std::pair<const Device*, SharedMemoryName>;

  Allocations& allocations_;
  std::mutex mutex_;
  std::map<Key, Attachment> by_name_;
  AddressMap<Key> by_address_;
};

}  // namespace hfb::hip
