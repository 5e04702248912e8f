// memcpy, memset, placement new and read-only loads.
#ifndef HIP_DETAIL_MEMORY_H
#define HIP_DETAIL_MEMORY_H

#include <cstring>
#include <new>

#include "target.h"

static __HFB_DEVICE void* memcpy(void* __to, const void* __from, size_t __size) {
  return __builtin_memcpy(__to, __from, __size);
}
static __HFB_DEVICE void* memset(void* __to, int __value, size_t __size) {
  return __builtin_memset(__to, __value, __size);
}

namespace std {
using ::memcpy;
using ::memset;
}  // namespace std

// Clang's own <new> has these, but is on the include path only for some targets.
#ifndef __CLANG_CUDA_WRAPPERS_NEW
__HFB_DEVICE void* operator new(size_t, void* __place) noexcept { return __place; }
__HFB_DEVICE void* operator new[](size_t, void* __place) noexcept { return __place; }
__HFB_DEVICE void operator delete(void*, void*) noexcept {}
__HFB_DEVICE void operator delete[](void*, void*) noexcept {}
#endif

template <class _Tp>
__HFB_DEVICE _Tp __ldg(const _Tp* __address) {
  return *__address;
}

#endif
