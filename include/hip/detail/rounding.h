// Arithmetic and conversions with a named rounding: _rn to nearest, _rz toward zero, _ru up and _rd down.
//
// SPIR-V kernels cannot change the rounding of arithmetic. So each operation rounds to nearest, finds out on which side
// of that the exact result lies, and moves to the next number if it has to.
#ifndef HIP_DETAIL_ROUNDING_H
#define HIP_DETAIL_ROUNDING_H

#include "atomics.h"
#include "maths.h"

// Clang expands macros in its own pragma.
#pragma push_macro("reassociate")
#pragma push_macro("off")
#undef reassociate
#undef off
#define __HFB_AS_WRITTEN _Pragma("STDC FP_CONTRACT OFF") _Pragma("clang fp reassociate(off)")

namespace __hfb {

enum _Rounding { __kDown = -1, __kTowardZero = 0, __kUp = 1 };

// Under -ffp-contract=fast the AMD back end fuses whatever it can see, in spite of pragmas.
template <class _Tp>
__HFB_DEVICE _Tp __hidden(_Tp __x) {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
  __asm__("" : "+v"(__x));
#endif
  return __x;
}

template <class _Tp>
__HFB_DEVICE _Tp __unfused_sum(_Tp __x, _Tp __y) {
  __HFB_AS_WRITTEN
  return __hidden(__x) + __hidden(__y);
}

template <class _Tp>
__HFB_DEVICE _Tp __unfused_product(_Tp __x, _Tp __y) {
  __HFB_AS_WRITTEN
  return __hidden(__x * __y);
}

// What rounding takes from x + y, exactly. An overflow gives the opposite infinity.
template <class _Tp>
__HFB_DEVICE _Tp __error_of_sum(_Tp __x, _Tp __y) {
  const bool __is_sorted = fabs(__x) >= fabs(__y);
  const _Tp __large = __is_sorted ? __x : __y, __small = __is_sorted ? __y : __x;
  return __unfused_sum(__small, __unfused_sum(__large, -__unfused_sum(__x, __y)));
}

// 1, -1, or else 0, which includes NaN.
template <class _Tp>
__HFB_DEVICE int __order(_Tp __x, _Tp __y) {
  return __x > __y ? 1 : __x < __y ? -1 : 0;
}

template <class _Tp>
__HFB_DEVICE int __sign_bit(_Tp __x) {
  return static_cast<int>(__builtin_bit_cast(_BitsOf<_Tp>, __x) >> (8 * sizeof(_Tp) - 1));
}

// The order of the exact x * y and z. A difference that underflows keeps its sign, while a true zero is positive.
template <class _Tp>
__HFB_DEVICE int __order_of_product(_Tp __x, _Tp __y, _Tp __z) {
  const _Tp __excess = __fused(__x, __y, -__z);
  return __excess != __excess ? 0 : __sign_bit(__fused(-__x, __y, __z)) - __sign_bit(__excess);
}

// `side` is the order of the exact result and the nearest number.
template <class _Tp>
__HFB_DEVICE _Tp __directed(_Rounding __rounding, _Tp __nearest, int __side) {
  const int __outward = 1 - 2 * __sign_bit(__nearest);
  if (__side != (__rounding == __kTowardZero ? -__outward : __rounding)) return __nearest;
  const auto __bits = __builtin_bit_cast(_BitsOf<_Tp>, __nearest);
  return __builtin_bit_cast(_Tp, __side == __outward ? __bits + 1 : __bits - 1);
}

// Terms that cancel give -0 when rounding down, here and in __directed_fused.
template <class _Tp>
__HFB_DEVICE _Tp __directed_sum(_Rounding __rounding, _Tp __x, _Tp __y) {
  const _Tp __nearest = __rounding == __kDown ? -__unfused_sum(-__x, -__y) : __unfused_sum(__x, __y);
  return __directed(__rounding, __nearest, __order(__error_of_sum(__x, __y), _Tp(0)));
}

template <class _Tp>
__HFB_DEVICE _Tp __directed_product(_Rounding __rounding, _Tp __x, _Tp __y) {
  const _Tp __nearest = __unfused_product(__x, __y);
  return __directed(__rounding, __nearest, __order_of_product(__x, __y, __nearest));
}

template <class _Tp>
__HFB_DEVICE _Tp __directed_quotient(_Rounding __rounding, _Tp __x, _Tp __y) {
  const _Tp __nearest = __x / __y;
  return __directed(__rounding, __nearest, __order_of_product(__nearest, __y, __x) * (__y < 0 ? 1 : -1));
}

template <class _Tp>
__HFB_DEVICE _Tp __directed_root(_Rounding __rounding, _Tp __x) {
  const _Tp __nearest = sqrt(__x);
  return __directed(__rounding, __nearest, __x > 0 ? -__order_of_product(__nearest, __nearest, __x) : 0);
}

// The order of the exact x * y + z and its nearest number.
template <class _Tp>
__device__ inline int __side_of_fused(_Tp __x, _Tp __y, _Tp __z, _Tp __nearest) {
  constexpr int __kDigits = sizeof(_Tp) == 4 ? 24 : 53, __kNegligible = -2 * __kDigits - 4;
  if (__x == 0 || __y == 0 || !__is_finite(__x) || !__is_finite(__y) || !__is_finite(__z)) return 0;

  // With the product scaled to about 1, nothing below overflows or underflows.
  int __x_exponent, __y_exponent, __z_exponent;
  __x = frexp(__x, &__x_exponent), __y = frexp(__y, &__y_exponent), __z = frexp(__z, &__z_exponent);
  const int __scale = __x_exponent + __y_exponent, __gap = __z_exponent - __scale;
  const _Tp __high = __unfused_product(__x, __y), __low = __fused(__x, __y, -__high);
  if (__z != 0 && __gap > __kDigits + 3) return __order(__high, _Tp(0));
  __z = ldexp(__z, __gap < __kNegligible ? __kNegligible : __gap);
  const _Tp __scaled = __fused(__x, __y, __z);
  if (const int __side = __order(__scaled, ldexp(__nearest, -__scale))) return __side;

  // The error of a fused multiply-add, by Boldo and Muller's method.
  const _Tp __tail = __unfused_sum(__z, __low), __head = __unfused_sum(__high, __tail);
  return __order(__unfused_sum(__unfused_sum(__head, -__scaled), __error_of_sum(__high, __tail)),
                 -__error_of_sum(__z, __low));
}

template <class _Tp>
__HFB_DEVICE _Tp __directed_fused(_Rounding __rounding, _Tp __x, _Tp __y, _Tp __z) {
  const _Tp __nearest = __rounding == __kDown ? -__fused(-__x, __y, -__z) : __fused(__x, __y, __z);
  return __directed(__rounding, __nearest, __side_of_fused(__x, __y, __z, __nearest));
}

template <class _Tp, class _Integer>
__HFB_DEVICE _Tp __directed_integer(_Rounding __rounding, _Integer __x) {
  constexpr _Tp __kBeyond = _Tp(1ull << (8 * sizeof(_Integer) - 1)) * (_Integer(-1) < 0 ? 1 : 2);
  const _Tp __nearest = static_cast<_Tp>(__x);
  return __directed(__rounding, __nearest,
                    __nearest == __kBeyond ? -1 : __order(__x, static_cast<_Integer>(__nearest)));
}

__HFB_DEVICE float __directed_float(_Rounding __rounding, double __x) {
  const float __nearest = static_cast<float>(__x);
  return __directed(__rounding, __nearest, __order(__x, static_cast<double>(__nearest)));
}

}  // namespace __hfb

#define __HFB_DIRECTED(T, name, parameters, function, ...)                                           \
  __HFB_DEVICE T name##_rz parameters { return __hfb::function(__hfb::__kTowardZero, __VA_ARGS__); } \
  __HFB_DEVICE T name##_ru parameters { return __hfb::function(__hfb::__kUp, __VA_ARGS__); }         \
  __HFB_DEVICE T name##_rd parameters { return __hfb::function(__hfb::__kDown, __VA_ARGS__); }
#define __HFB_ROUNDED(T, name, parameters, nearest, ...)  \
  __HFB_DEVICE T name##_rn parameters { return nearest; } \
  __HFB_DIRECTED(T, name, parameters, __VA_ARGS__)

#define __HFB_ARITHMETIC(T, prefix, fused)                                                                        \
  __HFB_ROUNDED(T, prefix##add, (T __x, T __y), __hfb::__unfused_sum(__x, __y), __directed_sum, __x, __y)         \
  __HFB_ROUNDED(T, prefix##sub, (T __x, T __y), __hfb::__unfused_sum(__x, -__y), __directed_sum, __x, -__y)       \
  __HFB_ROUNDED(T, prefix##mul, (T __x, T __y), __hfb::__unfused_product(__x, __y), __directed_product, __x, __y) \
  __HFB_ROUNDED(T, prefix##div, (T __x, T __y), __x / __y, __directed_quotient, __x, __y)                         \
  __HFB_ROUNDED(T, prefix##rcp, (T __x), 1 / __x, __directed_quotient, T(1), __x)                                 \
  __HFB_ROUNDED(T, prefix##sqrt, (T __x), sqrt(__x), __directed_root, __x)                                        \
  __HFB_ROUNDED(T, fused, (T __x, T __y, T __z), __hfb::__fused(__x, __y, __z), __directed_fused, __x, __y, __z)

__HFB_ARITHMETIC(float, __f, __fmaf)
__HFB_ARITHMETIC(double, __d, __fma)

// Their _rn forms are in conversions.h.
__HFB_DIRECTED(float, __double2float, (double __x), __directed_float, __x)
__HFB_DIRECTED(float, __int2float, (int __x), __directed_integer<float>, __x)
__HFB_DIRECTED(float, __uint2float, (unsigned __x), __directed_integer<float>, __x)
__HFB_DIRECTED(float, __ll2float, (long long __x), __directed_integer<float>, __x)
__HFB_DIRECTED(float, __ull2float, (unsigned long long __x), __directed_integer<float>, __x)
__HFB_DIRECTED(double, __ll2double, (long long __x), __directed_integer<double>, __x)
__HFB_DIRECTED(double, __ull2double, (unsigned long long __x), __directed_integer<double>, __x)

// One step of Halley's method, from a residual that is almost exact.
__HFB_DEVICE float __frsqrt_rn(float __x) {
  if (!(__x > 0) || __builtin_isinf(__x)) return 1 / sqrtf(__x);
  const float __scale = __x < 1 ? 4294967296.0f : 1 / 4294967296.0f;
  __x = __fmul_rn(__x, __scale * __scale);
  const float __inverse = 1 / __x, __root = sqrtf(__inverse);
  const float __residual = fmaf(-__x, fmaf(__root, __root, -__inverse), fmaf(-__x, __inverse, 1)) / 2;
  return __fmul_rn(fmaf(__root, fmaf(1.5f * __residual, __residual, __residual), __root), __scale);
}

// Not every driver has this function. In float the product is exact, and an inexact sum that is made odd rounds to the
// same half as the true one.
static __HFB_DEVICE _Float16 fma(_Float16 __x, _Float16 __y, _Float16 __z) {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
  return __builtin_fmaf16(__x, __y, __z);
#else
  const float __product = __fmul_rn(__x, __y), __down = __fadd_rd(__product, __z);
  return static_cast<_Float16>(__builtin_bit_cast(unsigned, __down) % 2 ? __down : __fadd_ru(__product, __z));
#endif
}
namespace std {
using ::fma;
}  // namespace std

#undef __HFB_ARITHMETIC
#undef __HFB_ROUNDED
#undef __HFB_DIRECTED
#undef __HFB_AS_WRITTEN
#pragma pop_macro("off")
#pragma pop_macro("reassociate")

#endif
