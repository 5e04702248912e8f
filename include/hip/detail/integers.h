// Integer intrinsics, abs, min and max.
#ifndef HIP_DETAIL_INTEGERS_H
#define HIP_DETAIL_INTEGERS_H

#include <limits.h>
#include <stdlib.h>

#include <type_traits>

#include "target.h"
#include "vector_types.h"

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wconversion"  // the wrapping is what these functions are for

__HFB_DEVICE unsigned __popc(unsigned __x) { return __builtin_popcount(__x); }
__HFB_DEVICE unsigned __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__HFB_DEVICE int __clz(int __x) { return __x == 0 ? 32 : __builtin_clz(__x); }
__HFB_DEVICE int __clzll(long long __x) { return __x == 0 ? 64 : __builtin_clzll(__x); }
__HFB_DEVICE unsigned __ffs(int __x) { return __builtin_ffs(__x); }
__HFB_DEVICE unsigned __ffsll(long long __x) { return __builtin_ffsll(__x); }
__HFB_DEVICE unsigned __brev(unsigned __x) { return __hfb::__reverse_bits(__x); }
__HFB_DEVICE unsigned long long __brevll(unsigned long long __x) {
  return __brev(__x >> 32) | (__brev(__x) + 0ull) << 32;
}

namespace __hfb {
__HFB_DEVICE unsigned long long __joined(unsigned __low, unsigned __high) { return __low | (__high + 0ull) << 32; }
__HFB_DEVICE int __low_24_bits(int __x) { return static_cast<int>(static_cast<unsigned>(__x) << 8) >> 8; }
}  // namespace __hfb

// Each of the selector's low four nibbles picks one of the eight bytes.
__HFB_DEVICE unsigned __byte_perm(unsigned __low, unsigned __high, unsigned __selector) {
  unsigned __result = 0;
  for (int __i = 0; __i < 4; ++__i)
    __result |= (__hfb::__joined(__low, __high) >> (__selector >> 4 * __i & 7) * 8 & 0xff) << 8 * __i;
  return __result;
}

// The forms that end in c clamp the shift to 32. The others wrap it.
__HFB_DEVICE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
  return __hfb::__joined(__low, __high) << (__shift < 32 ? __shift : 32) >> 32;
}
__HFB_DEVICE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
  return __hfb::__joined(__low, __high) >> (__shift < 32 ? __shift : 32);
}
__HFB_DEVICE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __shift) {
  return __funnelshift_lc(__low, __high, __shift % 32);
}
__HFB_DEVICE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __shift) {
  return __funnelshift_rc(__low, __high, __shift % 32);
}

__HFB_DEVICE int __mul24(int __a, int __b) { return (__hfb::__low_24_bits(__a) + 0u) * __hfb::__low_24_bits(__b); }
__HFB_DEVICE unsigned __umul24(unsigned __a, unsigned __b) { return (__a & 0xffffff) * (__b & 0xffffff); }
__HFB_DEVICE int __mulhi(int __a, int __b) { return (__a + 0ll) * __b >> 32; }
__HFB_DEVICE unsigned __umulhi(unsigned __a, unsigned __b) { return (__a + 0ull) * __b >> 32; }
__HFB_DEVICE unsigned long long __umul64hi(unsigned long long __a, unsigned long long __b) {
  return __hfb::__multiply_high(__a, __b);
}
__HFB_DEVICE long long __mul64hi(long long __a, long long __b) {
  return __hfb::__multiply_high(__a, __b) - (__a < 0 ? __b : 0) - (__b < 0 ? __a : 0);
}

// Halved sums that cannot overflow. The forms with r round up.
__HFB_DEVICE int __hadd(int __a, int __b) { return (__a & __b) + ((__a ^ __b) >> 1); }
__HFB_DEVICE int __rhadd(int __a, int __b) { return (__a | __b) - ((__a ^ __b) >> 1); }
__HFB_DEVICE unsigned __uhadd(unsigned __a, unsigned __b) { return (__a & __b) + ((__a ^ __b) >> 1); }
__HFB_DEVICE unsigned __urhadd(unsigned __a, unsigned __b) { return (__a | __b) - ((__a ^ __b) >> 1); }

__HFB_DEVICE unsigned __sad(int __a, int __b, unsigned __sum) {
  return __sum + (__a > __b ? __a + 0u - __b : __b + 0u - __a);
}
__HFB_DEVICE unsigned __usad(unsigned __a, unsigned __b, unsigned __sum) {
  return __sum + (__a > __b ? __a - __b : __b - __a);
}

// The position of the lowest set bit, or ~0.
__HFB_DEVICE unsigned __lastbit_u32_u64(unsigned long long __x) { return __ffsll(__x) - 1; }

// The position of the nth set bit from `base` on, downward if n is negative, or else -1. With n = 0 only `base` counts.
__HFB_DEVICE int __fns64(unsigned long long __mask, unsigned __base, int __n) {
  if (__base > 63) return -1;
  if (__n == 0) return __mask >> __base & 1 ? __base : -1;
  __mask &= __n > 0 ? ~0ull << __base : ~0ull >> (63 - __base);
  const unsigned __count = __popcll(__mask), __below = __n > 0 ? __n - 1 : __count + __n;
  if (__below >= __count) return -1;
  for (unsigned __i = 0; __i < __below; ++__i) __mask &= __mask - 1;
  return __lastbit_u32_u64(__mask);
}
__HFB_DEVICE int __fns32(unsigned long long __mask, unsigned __base, int __n) {
  return __fns64(__mask & 0xffffffff, __base, __n);
}
__HFB_DEVICE int __fns(unsigned __mask, unsigned __base, int __n) { return __fns64(__mask, __base, __n); }

// A field's offset and width wrap at the size of the word.
#define __HFB_BIT_FIELDS(T, bits)                                                                             \
  __HFB_DEVICE T __bitextract_u##bits(T __word, unsigned __offset, unsigned __width) {                        \
    return __word >> __offset % bits & ((static_cast<T>(1) << __width % bits) - 1);                           \
  }                                                                                                           \
  __HFB_DEVICE T __bitinsert_u##bits(T __word, T __field, unsigned __offset, unsigned __width) {              \
    return __word ^ __bitextract_u##bits(__word >> __offset % bits ^ __field, 0, __width) << __offset % bits; \
  }
__HFB_BIT_FIELDS(unsigned, 32)
__HFB_BIT_FIELDS(__UINT64_TYPE__, 64)
#undef __HFB_BIT_FIELDS

namespace __hfb {
// A vector as AMD's device libraries take it.
template <class _Tp, int _Np>
using _Packed = _Tp __attribute__((__ext_vector_type__(_Np)));

// The dot product of the fields of two words, plus a sum.
template <int __width, class _Sum, class _Word>
__HFB_DEVICE _Sum __dot_of_fields(_Word __a, _Word __b, _Sum __sum, bool __saturates) {
  const auto __field = [](_Word __word, int __i) -> long long {
    return static_cast<_Sum>(__builtin_bit_cast(unsigned, __word) << __i) >> (32 - __width);
  };
  constexpr long long __kLeast = _Sum(-1) < 0 ? INT_MIN : 0, __kMost = __kLeast + UINT_MAX;
  long long __total = __sum;
  for (int __i = 0; __i < 32; __i += __width) __total += __field(__a, __i) * __field(__b, __i);
  return __saturates && __total < __kLeast ? __kLeast : __saturates && __total > __kMost ? __kMost : __total;
}
}  // namespace __hfb

// AMD's library takes a chip's instruction for this if it has one.
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
#define __HFB_DOT(Sum, Word, width, library, ...)                                                           \
  extern "C" __device__ __attribute__((const)) Sum library(__VA_ARGS__, __VA_ARGS__, Sum, bool);            \
  __HFB_DEVICE Sum amd_mixed_dot(Word __a, Word __b, Sum __sum, bool __saturates) {                         \
    using _Native = __VA_ARGS__;                                                                            \
    return library(__builtin_bit_cast(_Native, __a), __builtin_bit_cast(_Native, __b), __sum, __saturates); \
  }
#else
#define __HFB_DOT(Sum, Word, width, library, ...)                                   \
  __HFB_DEVICE Sum amd_mixed_dot(Word __a, Word __b, Sum __sum, bool __saturates) { \
    return __hfb::__dot_of_fields<width>(__a, __b, __sum, __saturates);             \
  }
#endif
__HFB_DOT(int, short2, 16, __ockl_sdot2, __hfb::_Packed<short, 2>)
__HFB_DOT(unsigned, ushort2, 16, __ockl_udot2, __hfb::_Packed<unsigned short, 2>)
__HFB_DOT(int, char4, 8, __ockl_sdot4, __hfb::_Packed<char, 4>)
__HFB_DOT(unsigned, uchar4, 8, __ockl_udot4, __hfb::_Packed<unsigned char, 4>)
__HFB_DOT(int, int, 4, __ockl_sdot8, int)
__HFB_DOT(unsigned, unsigned, 4, __ockl_udot8, unsigned)
#undef __HFB_DOT

static __HFB_DEVICE int abs(int __x) { return __x < 0 ? -__x : __x; }
static __HFB_DEVICE long abs(long __x) { return __x < 0 ? -__x : __x; }
static __HFB_DEVICE long long abs(long long __x) { return __x < 0 ? -__x : __x; }
static __HFB_DEVICE long labs(long __x) { return abs(__x); }
static __HFB_DEVICE long long llabs(long long __x) { return abs(__x); }

namespace std {
using ::abs;
using ::labs;
using ::llabs;
}  // namespace std

namespace __hfb {
// The type of a + b, for numbers and for what converts to one, such as warpSize.
template <class _Ap, class _Bp>
using _Common =
    typename std::enable_if<std::is_convertible<_Ap, double>::value && std::is_convertible<_Bp, double>::value,
                            decltype(_Ap() + _Bp())>::type;

// Any other type, such as a pointer, if both arguments have it.
template <class _Ap, class _Bp>
using _Ordered =
    typename std::enable_if<std::is_same<_Ap, _Bp>::value && !std::is_convertible<_Ap, double>::value, _Ap>::type;
}  // namespace __hfb

// Being the least specialised templates, these give way to std::min and to a program's own. Like fmin and fmax, they
// pass over a NaN. The brackets keep a program's macros of these names away.
template <class _Ap, class _Bp>
__host__ __HFB_DEVICE __hfb::_Common<_Ap, _Bp>(min)(_Ap __a, _Bp __b) {
  const __hfb::_Common<_Ap, _Bp> __x = __a, __y = __b;
  return __y < __x || __x != __x ? __y : __x;
}

template <class _Ap, class _Bp>
__host__ __HFB_DEVICE __hfb::_Common<_Ap, _Bp>(max)(_Ap __a, _Bp __b) {
  const __hfb::_Common<_Ap, _Bp> __x = __a, __y = __b;
  return __y > __x || __x != __x ? __y : __x;
}

template <class _Ap, class _Bp>
__HFB_DEVICE __hfb::_Ordered<_Ap, _Bp>(min)(_Ap __a, _Bp __b) {
  return __a < __b ? __a : __b;
}

template <class _Ap, class _Bp>
__HFB_DEVICE __hfb::_Ordered<_Ap, _Bp>(max)(_Ap __a, _Bp __b) {
  return __a > __b ? __a : __b;
}

// CUDA's names. AMD lacks them, so they too are templates, and give way to a program's own.
#define __HFB_TYPED(T, name, comparison)       \
  template <class = void>                      \
  __host__ __HFB_DEVICE T name(T __a, T __b) { \
    return __a comparison __b ? __a : __b;     \
  }
__HFB_TYPED(unsigned, (umin), <)
__HFB_TYPED(unsigned, (umax), >)
__HFB_TYPED(long long, (llmin), <)
__HFB_TYPED(long long, (llmax), >)
__HFB_TYPED(unsigned long long, (ullmin), <)
__HFB_TYPED(unsigned long long, (ullmax), >)
#undef __HFB_TYPED

#pragma clang diagnostic pop

#endif
