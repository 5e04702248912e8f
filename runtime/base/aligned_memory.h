// Ordinary host memory at a chosen alignment.
#pragma once

#include <memory>
#include <new>

namespace hfb {

// Null if there is not that much.
inline std::shared_ptr<void> allocate_aligned(std::size_t size, std::size_t alignment) {
  void* start = operator new(size, std::align_val_t{alignment}, std::nothrow);
  if (!start) return nullptr;
  return {start, [alignment](void* block) { operator delete(block, std::align_val_t{alignment}); }};
}

}  // namespace hfb
