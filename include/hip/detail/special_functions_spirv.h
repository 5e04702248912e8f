// The special functions that OpenCL's library lacks, computed from those it has. The float forms use no double, since
// some Intel GPUs have none.
#ifndef HIP_DETAIL_SPECIAL_FUNCTIONS_SPIRV_H
#define HIP_DETAIL_SPECIAL_FUNCTIONS_SPIRV_H

#include "maths.h"

#define __HFB_REAL_FUNCTION \
  template <class _Tp>      \
  __device__ inline _Tp

namespace __hfb {

constexpr double __kRootPi = 1.7724538509055160273, __kRootTwo = 1.4142135623730950488;

__HFB_REAL_FUNCTION __compute_rcbrt(_Tp __x) { return 1 / cbrt(__x); }

__HFB_REAL_FUNCTION __compute_erfcx(_Tp __x) {
  if (__x < -27) return _Tp(__builtin_inff());
  const _Tp __square = __x * __x;
  // exp would magnify the rounding of the square, so that is put back.
  if (__x < (sizeof(_Tp) == 4 ? 8 : 25)) return exp(__square) * erfc(__x) * (1 + __fused(__x, __x, -__square));
  _Tp __sum = 1;  // the asymptotic series, where erfc is about to underflow
  for (int __k = 15; __k > 0; __k -= 2) __sum = 1 - __sum * _Tp(__k) / (2 * __square);
  return __sum * _Tp(1 / __kRootPi) / __x;
}

// For |y| <= 1/2, by Newton's method.
__HFB_REAL_FUNCTION __invert_erf(_Tp __y) {
  _Tp __x = _Tp(__kRootPi / 2) * __y * (1 + _Tp(0.3) * __y * __y);
  for (int __i = 0; __i < (sizeof(_Tp) == 4 ? 2 : 3); ++__i)
    __x -= (erf(__x) - __y) * _Tp(__kRootPi / 2) * exp(__x * __x);
  return copysign(__x, __y);
}

// For y <= 1/2, by Newton's method on the logarithm, which is nearly a parabola and never underflows.
__HFB_REAL_FUNCTION __invert_erfc(_Tp __y) {
  const _Tp __depth = -log(__y);
  if (__y == 0) return __depth;
  _Tp __x = sqrt(__depth - log(_Tp(__kRootPi * __kRootPi) * __depth) / 2);
  for (int __i = 0; __i < (sizeof(_Tp) == 4 ? 3 : 4); ++__i) {
    const _Tp __scaled = __compute_erfcx(__x);
    __x += (log(__scaled) + __fused(-__x, __x, __depth)) * _Tp(__kRootPi / 2) * __scaled;
  }
  return __x;
}

__HFB_REAL_FUNCTION __compute_erfinv(_Tp __y) {
  return fabs(__y) <= _Tp(0.5) ? __invert_erf(__y) : copysign(__invert_erfc(1 - fabs(__y)), __y);
}

__HFB_REAL_FUNCTION __compute_erfcinv(_Tp __y) {
  return __y < _Tp(0.5) ? __invert_erfc(__y) : __compute_erfinv(1 - __y);
}

// In the tail, erfc would magnify the rounding of its argument, so that is put back.
__HFB_REAL_FUNCTION __compute_ncdf(_Tp __x) {
  constexpr _Tp __kHigh = _Tp(__kRootTwo / 2), __kLow = _Tp(__kRootTwo / 2 - double(__kHigh) - 4.8336466567264565e-17);
  const _Tp __high = -__x * __kHigh, __low = __fused(-__x, __kHigh, -__high) - __x * __kLow;
  return erfc(__high) / 2 * (__high > 1 && __high < 30 ? 1 - 2 * __high * __low : 1);
}

__HFB_REAL_FUNCTION __compute_ncdfinv(_Tp __p) { return 0 - _Tp(__kRootTwo) * __compute_erfcinv(2 * __p); }

// The Bessel functions below are of order 0 or 1. From this argument on, Hankel's series reaches full precision.
template <class _Tp>
__HFB_DEVICE bool __is_asymptotic(_Tp __x) {
  return !(__x < (sizeof(_Tp) == 4 ? 10 : 20));
}

// The sums of the even and of the odd terms of Hankel's series. `sign` is -1 if the terms of each alternate.
template <class _Tp>
__HFB_DEVICE void __hankel_sums(int __order, _Tp __x, _Tp __sign, _Tp& __even, _Tp& __odd) {
  const auto __ratio = [=](int __k) { return _Tp(4 * __order - (2 * __k - 1) * (2 * __k - 1)) / (_Tp(8 * __k) * __x); };
  __even = __odd = 1;
  for (int __k = sizeof(_Tp) == 4 ? 16 : 30; __k > 0; __k -= 2) {
    __even = 1 + __sign * __ratio(__k - 1) * __ratio(__k) * __even;
    __odd = 1 + __sign * __ratio(__k) * __ratio(__k + 1) * __odd;
  }
  __odd *= __ratio(1);
}

// J, or Y if `is_second`, for x >= 0.
__HFB_REAL_FUNCTION __bessel(int __order, bool __is_second, _Tp __x) {
  if (__builtin_isinf(__x)) return 0;
  if (__is_asymptotic(__x)) {
    _Tp __even, __odd;
    __hankel_sums(__order, __x, _Tp(-1), __even, __odd);
    // The phase is x - pi/4, less a quarter turn for order 1 and another for Y.
    const _Tp __sine = sin(__x), __cosine = cos(__x), __sum = __sine + __cosine, __difference = __sine - __cosine;
    const int __turns = __order + __is_second;
    const _Tp __wave = __turns == 1 ? __even * __difference + __odd * __sum : __even * __sum - __odd * __difference;
    return (__turns == 2 ? -__wave : __wave) * _Tp(1 / __kRootPi) / sqrt(__x);
  }

  constexpr _Tp __kTwoOverPi = _Tp(0.63661977236758134308), __kEulerLessLogTwo = _Tp(-0.11593151565841244881);
  const _Tp __logarithm = log(__x) + __kEulerLessLogTwo;
  if (__x < _Tp(sizeof(_Tp) == 4 ? 1e-5 : 1e-10)) {
    if (__is_second) return __order == 0 ? __kTwoOverPi * __logarithm : -__kTwoOverPi / __x;
    return __order == 0 ? 1 : __x / 2;
  }

  // Miller's recurrence gives every J down to order 0, times an unknown factor. The even orders add up to that factor,
  // and Neumann's series make Y of them.
  _Tp __even = 1, __odd = 0, __factor = 0, __series = 0;
  for (int __k = static_cast<int>(__x * _Tp(0.75)) + 13; __k > 0; --__k) {
    const _Tp __below = _Tp(4 * __k) / __x * __even - __odd;
    __factor += 2 * __even;
    __series += (__order == 0 ? -2 * __even : __below - __odd) / _Tp(__k % 2 ? -__k : __k);
    __odd = __below;
    __even = _Tp(4 * __k - 2) / __x * __odd - __even;
    if (fabs(__even) > _Tp(1 << 30)) {
      const _Tp __shrink = ldexp(_Tp(1), -ilogb(__even));
      __even *= __shrink, __odd *= __shrink, __factor *= __shrink, __series *= __shrink;
    }
  }
  __factor += __even;
  const _Tp __first = __order == 0 ? __even : __odd;
  if (!__is_second) return __first / __factor;
  return __kTwoOverPi * (__logarithm * __first + __series - (__order == 0 ? 0 : __even / __x)) / __factor;
}

// I, for x >= 0.
__HFB_REAL_FUNCTION __modified_bessel(int __order, _Tp __x) {
  if (__builtin_isinf(__x)) return __x;
  if (__is_asymptotic(__x)) {
    _Tp __even, __odd;
    __hankel_sums(__order, __x, _Tp(1), __even, __odd);
    const _Tp __root = exp(__x / 2);  // exp(x) overflows before the result does
    return __root * ((__even - __odd) * _Tp(1 / (__kRootPi * __kRootTwo)) / sqrt(__x)) * __root;
  }
  _Tp __sum = 1;
  for (int __k = static_cast<int>(__x) + 16; __k > 0; --__k)
    __sum = 1 + __sum * __x / _Tp(4 * __k * (__k + __order)) * __x;
  return __order == 0 ? __sum : __sum * __x / 2;
}

__HFB_REAL_FUNCTION __compute_j0(_Tp __x) { return __bessel(0, false, fabs(__x)); }
__HFB_REAL_FUNCTION __compute_j1(_Tp __x) { return copysign(_Tp(1), __x) * __bessel(1, false, fabs(__x)); }
__HFB_REAL_FUNCTION __compute_y0(_Tp __x) { return __x < 0 ? _Tp(__builtin_nanf("")) : __bessel(0, true, fabs(__x)); }
__HFB_REAL_FUNCTION __compute_y1(_Tp __x) { return __x < 0 ? _Tp(__builtin_nanf("")) : __bessel(1, true, fabs(__x)); }
__HFB_REAL_FUNCTION __compute_i0(_Tp __x) { return __modified_bessel(0, fabs(__x)); }
__HFB_REAL_FUNCTION __compute_i1(_Tp __x) { return __modified_bessel(1, __x); }

}  // namespace __hfb

#undef __HFB_REAL_FUNCTION

#endif
