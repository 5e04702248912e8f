// memcpy, memset, placement new and read-only loads.
#ifndef HIP_DETAIL_MEMORY_H
#define HIP_DETAIL_MEMORY_H

#include <cstring>
#include <new>

#include "target.h"

static __HFB_DEVICE void* memcpy(void* to, const void* from, size_t size) { return __builtin_memcpy(to, from, size); }
static __HFB_DEVICE void* memset(void* to, int value, size_t size) { return __builtin_memset(to, value, size); }

namespace std {
using ::memcpy;
using ::memset;
}  // namespace std

// Clang's own <new> has these, but is on the include path only for some targets.
#ifndef __CLANG_CUDA_WRAPPERS_NEW
__HFB_DEVICE void* operator new(size_t, void* place) noexcept { return place; }
__HFB_DEVICE void* operator new[](size_t, void* place) noexcept { return place; }
__HFB_DEVICE void operator delete(void*, void*) noexcept {}
__HFB_DEVICE void operator delete[](void*, void*) noexcept {}
#endif

template <class T>
__HFB_DEVICE T __ldg(const T* address) {
  return *address;
}

#endif
