// HIP's maths beyond <cmath>: lengths of vectors, the relatives of erf, and Bessel functions.
#ifndef HIP_DETAIL_SPECIAL_FUNCTIONS_H
#define HIP_DETAIL_SPECIAL_FUNCTIONS_H

#include "maths.h"

// AMD's maths library has these functions, and OpenCL's does not.
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
#define __HFB_SPECIAL(T, name, library, suffix)                              \
  extern "C" __device__ __attribute__((const)) T __ocml##library##suffix(T); \
  static __HFB_DEVICE T name(T __x) { return __ocml##library##suffix(__x); }
#else
#include "special_functions_spirv.h"
#define __HFB_SPECIAL(T, name, library, suffix) \
  static __HFB_DEVICE T name(T __x) { return __hfb::__compute##library(__x); }
#endif
#define __HFB_BOTH(name, library) \
  __HFB_SPECIAL(float, name##f, library, _f32) __HFB_SPECIAL(double, name, library, _f64)

__HFB_BOTH(rcbrt, _rcbrt)
__HFB_BOTH(erfinv, _erfinv)
__HFB_BOTH(erfcinv, _erfcinv)
__HFB_BOTH(erfcx, _erfcx)
__HFB_BOTH(normcdf, _ncdf)
__HFB_BOTH(normcdfinv, _ncdfinv)
__HFB_BOTH(j0, _j0)
__HFB_BOTH(j1, _j1)
__HFB_BOTH(y0, _y0)
__HFB_BOTH(y1, _y1)
__HFB_BOTH(cyl_bessel_i0, _i0)
__HFB_BOTH(__hfb_positive_i1, _i1)  // for a negative double, ROCm 5's gives NaN

namespace __hfb {

// A vector's length or its reciprocal. Scaling keeps the squares in range. As in hypot, an infinity outweighs a NaN.
template <class _Tp>
__HFB_DEVICE _Tp __length(bool __is_reciprocal, int __count, const _Tp* __parts) {
  _Tp __largest = 0, __sum = 0;
  for (int __i = 0; __i < __count; ++__i) __largest = fmax(__largest, fabs(__parts[__i]));
  if (__builtin_isinf(__largest)) return __is_reciprocal ? 0 : __largest;
  const int __scale = __largest == 0 ? 0 : ilogb(__largest);
  for (int __i = 0; __i < __count; ++__i) {
    const _Tp __part = ldexp(__parts[__i], -__scale);
    __sum = __fused(__part, __part, __sum);
  }
  return __is_reciprocal ? ldexp(1 / sqrt(__sum), -__scale) : ldexp(sqrt(__sum), __scale);
}

// A Bessel function of some order, from those of orders 0 and 1.
template <class _Tp>
__HFB_DEVICE _Tp __raise_order(unsigned __order, _Tp __x, _Tp __lower, _Tp __upper) {
  for (unsigned __k = 1; __k < __order && __is_finite(__upper); ++__k) {
    const _Tp __next = 2 * static_cast<_Tp>(__k) / __x * __upper - __lower;
    __lower = __upper, __upper = __next;
  }
  return __order == 0 ? __lower : __upper;
}

__HFB_DEVICE unsigned __magnitude(int __n) {
  return __n < 0 ? 0 - static_cast<unsigned>(__n) : static_cast<unsigned>(__n);
}

// Raising J is stable only up to order x. Beyond that, each order's ratio to the one before is found from above.
template <class _Tp>
__device__ inline _Tp __bessel_jn(int __n, _Tp __x, _Tp __j0, _Tp __j1) {
  if (__n < 0) __x = -__x, __j1 = -__j1;
  const unsigned __order = __magnitude(__n);
  const unsigned __stable = fabs(__x) < static_cast<_Tp>(__order) ? static_cast<unsigned>(fabs(__x)) : __order;
  _Tp __result = __raise_order(__stable, __x, __j0, __j1), __ratio = 0;
  if (__stable == __order) return __result;
  for (unsigned __k = __order + 16 + static_cast<unsigned>(6 * sqrtf(static_cast<float>(__order))); __k > __stable;
       --__k) {
    __ratio = __x / (2 * static_cast<_Tp>(__k) - __x * __ratio);
    if (__k <= __order) __result *= __ratio;
  }
  return __result;
}

}  // namespace __hfb

#define __HFB_LENGTH(T, name, is_reciprocal, parameters, ...)                   \
  static __HFB_DEVICE T name parameters {                                       \
    const T __parts[] = {__VA_ARGS__};                                          \
    return __hfb::__length(is_reciprocal, sizeof __parts / sizeof(T), __parts); \
  }
#define __HFB_COMPOSED(T, f)                                                                                        \
  __HFB_LENGTH(T, rhypot##f, true, (T __x, T __y), __x, __y)                                                        \
  __HFB_LENGTH(T, norm3d##f, false, (T __x, T __y, T __z), __x, __y, __z)                                           \
  __HFB_LENGTH(T, rnorm3d##f, true, (T __x, T __y, T __z), __x, __y, __z)                                           \
  __HFB_LENGTH(T, norm4d##f, false, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)                               \
  __HFB_LENGTH(T, rnorm4d##f, true, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)                               \
  static __HFB_DEVICE T norm##f(int __count, const T* __parts) { return __hfb::__length(false, __count, __parts); } \
  static __HFB_DEVICE T rnorm##f(int __count, const T* __parts) { return __hfb::__length(true, __count, __parts); } \
  static __HFB_DEVICE T cyl_bessel_i1##f(T __x) { return copysign(__hfb_positive_i1##f(fabs(__x)), __x); }          \
  static __HFB_DEVICE T jn##f(int __n, T __x) { return __hfb::__bessel_jn(__n, __x, j0##f(__x), j1##f(__x)); }      \
  static __HFB_DEVICE T yn##f(int __n, T __x) {                                                                     \
    const T __result = __hfb::__raise_order(__hfb::__magnitude(__n), __x, y0##f(__x), y1##f(__x));                  \
    return __n < 0 && __n % 2 ? -__result : __result;                                                               \
  }

__HFB_COMPOSED(float, f)
__HFB_COMPOSED(double, )

#undef __HFB_COMPOSED
#undef __HFB_LENGTH
#undef __HFB_BOTH
#undef __HFB_SPECIAL

#endif
