// Arithmetic on 16-bit floats and on pairs of them. Each such type names its _Format, and as _Bits the integer of its
// size.
//
// A float has more than twice their digits, so computing in float and rounding again gives the correct sum, product and
// quotient. AMD GPUs compute halves directly, two at a time.
#ifndef HIP_DETAIL_FLOATS_ARITHMETIC_H
#define HIP_DETAIL_FLOATS_ARITHMETIC_H

#include "../../hip_vector_types.h"
#include "formats.h"

#ifdef __HIP__
#include "../../hip_runtime.h"

typedef _Float16 _Float16_2 __attribute__((__ext_vector_type__(2)));
#endif

namespace __hfb {
namespace __floats {

template <class _Tp>
__HFB_SMALL typename _Tp::_Bits __bits_of(_Tp __x) {
  return __builtin_bit_cast(typename _Tp::_Bits, __x);
}
template <class _Tp>
__HFB_SMALL _Tp __with_bits(unsigned __bits) {
  return __builtin_bit_cast(_Tp, static_cast<typename _Tp::_Bits>(__bits));
}

// The same code in each half of a word.
__HFB_SMALL constexpr unsigned __twice(unsigned __code) { return __code << 16 | __code; }

template <class _Tp>
__HFB_SMALL _Tp __one() {
  return __with_bits<_Tp>(__twice(_Tp::_Format::__kOne));
}
template <class _Tp>
__HFB_SMALL _Tp __negated(_Tp __x) {
  return __with_bits<_Tp>(__bits_of(__x) ^ __twice(_Tp::_Format::__kSign));
}
template <class _Tp>
__HFB_SMALL _Tp __absolute(_Tp __x) {
  return __with_bits<_Tp>(__bits_of(__x) & ~__twice(_Tp::_Format::__kSign));
}

#define __HFB_OPERATION(name, op, pragma)           \
  struct name {                                     \
    template <class _Vp>                            \
    static __HFB_SMALL _Vp __of(_Vp __a, _Vp __b) { \
      pragma return __a op __b;                     \
    }                                               \
  };
#ifdef __HFB_NATIVE_HALF
#define __HFB_NEVER_FUSED _Pragma("STDC FP_CONTRACT OFF")
#else
#define __HFB_NEVER_FUSED
#endif
__HFB_OPERATION(_Sum, +, )
__HFB_OPERATION(_Difference, -, )
__HFB_OPERATION(_Product, *, )
__HFB_OPERATION(_Quotient, /, )
__HFB_OPERATION(_RoundedSum, +, __HFB_NEVER_FUSED)
__HFB_OPERATION(_RoundedDifference, -, __HFB_NEVER_FUSED)
__HFB_OPERATION(_RoundedProduct, *, __HFB_NEVER_FUSED)
#undef __HFB_NEVER_FUSED
#undef __HFB_OPERATION

struct _Fused {
  // The product is exact but the sum is not, and it could fall on a tie. Knuth's two-sum tells which side it came from.
  static __HFB_SMALL float __of(float __a, float __b, float __c) {
    const float __product = __a * __b, __sum = __builtin_fmaf(__a, __b, __c), __share = __sum - __product;
    const float __lost = (__product - (__sum - __share)) + (__c - __share);
    return __lost < 0 || __lost > 0 ? __cut_beside(__sum, (__lost < 0) == (__sum > 0)) : __sum;
  }

#ifdef __HFB_NATIVE_HALF
  static __HFB_SMALL _Float16 __of(_Float16 __a, _Float16 __b, _Float16 __c) { return __builtin_fmaf16(__a, __b, __c); }
  static __HFB_SMALL _Float16_2 __of(_Float16_2 __a, _Float16_2 __b, _Float16_2 __c) {
#if __has_builtin(__builtin_elementwise_fma)
    return __builtin_elementwise_fma(__a, __b, __c);
#else
    return _Float16_2{__of(__a[0], __b[0], __c[0]), __of(__a[1], __b[1], __c[1])};
#endif
  }
#endif
};

template <class _Fp, class _Operation>
struct _Lanes {
  template <class... _Codes>
  static __HFB_SMALL unsigned __single(_Codes... __codes) {
    return __narrow<_Fp>(_Operation::__of(__widen<_Fp>(__codes & 0xffff)...));
  }
  template <class... _Codes>
  static __HFB_SMALL unsigned __both(_Codes... __codes) {
    return __single(__codes...) | __single(__codes >> 16 ...) << 16;
  }
};

#ifdef __HFB_NATIVE_HALF
template <class _Operation>
struct _Lanes<_Half, _Operation> {
  template <class... _Codes>
  static __HFB_SMALL unsigned __single(_Codes... __codes) {
    return __builtin_bit_cast(unsigned short,
                              _Operation::__of(__builtin_bit_cast(_Float16, static_cast<unsigned short>(__codes))...));
  }
  template <class... _Codes>
  static __HFB_SMALL unsigned __both(_Codes... __codes) {
    return __builtin_bit_cast(unsigned, _Operation::__of(__builtin_bit_cast(_Float16_2, __codes)...));
  }
};
#endif

template <class _Operation, class _Tp, class... _Others>
__HFB_SMALL _Tp __compute(_Tp __first, _Others... __others) {
  using _In = _Lanes<typename _Tp::_Format, _Operation>;
  return __with_bits<_Tp>(sizeof(_Tp) == 2
                              ? _In::__single(unsigned{__bits_of(__first)}, unsigned{__bits_of(__others)}...)
                              : _In::__both(unsigned{__bits_of(__first)}, unsigned{__bits_of(__others)}...));
}

// The first and the last value of a pair. For a single value they are the same.
template <class _Tp>
__HFB_SMALL float __low(_Tp __x) {
  return __widen<typename _Tp::_Format>(__bits_of(__x) & 0xffffu);
}
template <class _Tp>
__HFB_SMALL float __high(_Tp __x) {
  return __widen<typename _Tp::_Format>(unsigned{__bits_of(__x)} >> (8 * sizeof(_Tp) - 16));
}

}  // namespace __floats
}  // namespace __hfb

#define __HFB_SMALL_ARITHMETIC(T, op, Operation)                             \
  friend __HFB_SMALL T operator op(const T& __a, const T& __b) {             \
    return __hfb::__floats::__compute<__hfb::__floats::Operation>(__a, __b); \
  }                                                                          \
  __HFB_SMALL T& operator op##=(const T & __b) { return *this = *this op __b; }

#define __HFB_SMALL_STEP(T, op)                                                         \
  __HFB_SMALL T& operator op##op() { return *this op## = __hfb::__floats::__one<T>(); } \
  __HFB_SMALL T operator op##op(int) {                                                  \
    const T __before = *this;                                                           \
    op##op* this;                                                                       \
    return __before;                                                                    \
  }

#define __HFB_SMALL_COMPARISON(T, op)                                                                         \
  friend __HFB_SMALL bool operator op(const T& __a, const T& __b) {                                           \
    return __hfb::__floats::__low(__a) op __hfb::__floats::__low(__b) && __hfb::__floats::__high(__a)         \
                                                                             op __hfb::__floats::__high(__b); \
  }

// For the body of a class. A pair compares true if both its values do, and != is the opposite of ==.
#define __HFB_SMALL_OPERATORS(T)                                                           \
  __HFB_SMALL_ARITHMETIC(T, +, _Sum)                                                       \
  __HFB_SMALL_ARITHMETIC(T, -, _Difference)                                                \
  __HFB_SMALL_ARITHMETIC(T, *, _Product)                                                   \
  __HFB_SMALL_ARITHMETIC(T, /, _Quotient)                                                  \
  __HFB_SMALL_STEP(T, +)                                                                   \
  __HFB_SMALL_STEP(T, -)                                                                   \
  __HFB_SMALL_COMPARISON(T, ==)                                                            \
  __HFB_SMALL_COMPARISON(T, <)                                                             \
  __HFB_SMALL_COMPARISON(T, <=)                                                            \
  __HFB_SMALL_COMPARISON(T, >)                                                             \
  __HFB_SMALL_COMPARISON(T, >=)                                                            \
  friend __HFB_SMALL bool operator!=(const T& __a, const T& __b) { return !(__a == __b); } \
  __HFB_SMALL T operator+() const { return *this; }                                        \
  __HFB_SMALL T operator-() const { return __hfb::__floats::__negated(*this); }

#endif
