// Integer intrinsics, abs, min and max.
#ifndef HIP_DETAIL_INTEGERS_H
#define HIP_DETAIL_INTEGERS_H

#include <stdlib.h>

#include <type_traits>

#include "target.h"

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wconversion"  // the wrapping is what these functions are for

__HFB_DEVICE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
__HFB_DEVICE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__HFB_DEVICE int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
__HFB_DEVICE int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
__HFB_DEVICE unsigned __ffs(int x) { return __builtin_ffs(x); }
__HFB_DEVICE unsigned __ffsll(long long x) { return __builtin_ffsll(x); }
__HFB_DEVICE unsigned __brev(unsigned x) { return __hfb::reverse_bits(x); }
__HFB_DEVICE unsigned long long __brevll(unsigned long long x) { return __brev(x >> 32) | (__brev(x) + 0ull) << 32; }

namespace __hfb {
__HFB_DEVICE unsigned long long joined(unsigned low, unsigned high) { return low | (high + 0ull) << 32; }
__HFB_DEVICE int low_24_bits(int x) { return static_cast<int>(static_cast<unsigned>(x) << 8) >> 8; }
}  // namespace __hfb

// Each of the selector's low four nibbles picks one of the eight bytes.
__HFB_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= (__hfb::joined(low, high) >> (selector >> 4 * i & 7) * 8 & 0xff) << 8 * i;
  return result;
}

// The forms that end in c clamp the shift to 32. The others wrap it.
__HFB_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return __hfb::joined(low, high) << (shift < 32 ? shift : 32) >> 32;
}
__HFB_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return __hfb::joined(low, high) >> (shift < 32 ? shift : 32);
}
__HFB_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}
__HFB_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}

__HFB_DEVICE int __mul24(int a, int b) { return (__hfb::low_24_bits(a) + 0u) * __hfb::low_24_bits(b); }
__HFB_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__HFB_DEVICE int __mulhi(int a, int b) { return (a + 0ll) * b >> 32; }
__HFB_DEVICE unsigned __umulhi(unsigned a, unsigned b) { return (a + 0ull) * b >> 32; }
__HFB_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __hfb::multiply_high(a, b);
}
__HFB_DEVICE long long __mul64hi(long long a, long long b) {
  return __hfb::multiply_high(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0);
}

// Halved sums that cannot overflow. The forms with r round up.
__HFB_DEVICE int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
__HFB_DEVICE int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
__HFB_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
__HFB_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

__HFB_DEVICE unsigned __sad(int a, int b, unsigned sum) { return sum + (a > b ? a + 0u - b : b + 0u - a); }
__HFB_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a > b ? a - b : b - a); }

static __HFB_DEVICE int abs(int x) { return x < 0 ? -x : x; }
static __HFB_DEVICE long abs(long x) { return x < 0 ? -x : x; }
static __HFB_DEVICE long long abs(long long x) { return x < 0 ? -x : x; }
static __HFB_DEVICE long labs(long x) { return abs(x); }
static __HFB_DEVICE long long llabs(long long x) { return abs(x); }

namespace std {
using ::abs;
using ::labs;
using ::llabs;
}  // namespace std

namespace __hfb {
// The type of a + b, for numbers and for what converts to one, such as warpSize.
template <class A, class B>
using Common = typename std::enable_if<std::is_convertible<A, double>::value && std::is_convertible<B, double>::value,
                                       decltype(A() + B())>::type;
}  // namespace __hfb

// Being the least specialised templates, these give way to std::min and to a program's own. Like fmin and fmax, they
// pass over a NaN.
template <class A, class B>
__host__ __HFB_DEVICE __hfb::Common<A, B> min(A a, B b) {
  const __hfb::Common<A, B> x = a, y = b;
  return y < x || x != x ? y : x;
}

template <class A, class B>
__host__ __HFB_DEVICE __hfb::Common<A, B> max(A a, B b) {
  const __hfb::Common<A, B> x = a, y = b;
  return y > x || x != x ? y : x;
}

#pragma clang diagnostic pop

#endif
