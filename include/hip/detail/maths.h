// The maths of <cmath> in single and double precision, as sinf(x), sin(x) and std::sin(x), and HIP's additions.
//
// The standard library's float and integer overloads are constexpr, which makes them callable from a kernel, where
// they would reach a coarse hardware instruction or none. Ours cannot have the same signatures, since <cmath> may have
// come first. An enable_if attribute makes them distinct, and preferred. They exist only in the device pass, so that
// they can never win in host code.
#ifndef HIP_DETAIL_MATHS_H
#define HIP_DETAIL_MATHS_H

#include <math.h>

#include <type_traits>

#include "target.h"

#ifdef __HIP_DEVICE_COMPILE__
#define __HFB_STANDARD_OVERLOAD(...) __VA_ARGS__
#else
#define __HFB_STANDARD_OVERLOAD(...)
#endif
#define __HFB_ALWAYS(...) __VA_ARGS__
#define __HFB_PREFERRED static __HFB_DEVICE __attribute__((__enable_if__(true, "")))

namespace __hfb {
// Integers and mixed arguments are computed in double precision.
template <class _Ap, class _Bp = _Ap, class _Cp = _Ap, class _Result = double>
using _Promoted = typename std::enable_if<
    std::is_arithmetic<_Ap>::value && std::is_arithmetic<_Bp>::value && std::is_arithmetic<_Cp>::value, _Result>::type;
}  // namespace __hfb

// Given sinf(float) and sin(double), these add the other overloads.
#define __HFB_OVERLOADS_1(name, when)                                                                                 \
  when(__HFB_PREFERRED auto name(float __x)->decltype(name##f(__x)) { return name##f(__x); }) when(                   \
      template <class _Ap> __HFB_PREFERRED auto name(_Ap __x)->__hfb::_Promoted<_Ap, _Ap, _Ap, decltype(name(0.0))> { \
        return name(static_cast<double>(__x));                                                                        \
      })
#define __HFB_OVERLOADS_2(name, when)                                                                          \
  when(__HFB_PREFERRED float name(float __x, float __y) { return name##f(__x, __y); })                         \
      when(template <class _Ap, class _Bp> __HFB_PREFERRED __hfb::_Promoted<_Ap, _Bp> name(_Ap __x, _Bp __y) { \
        return name(static_cast<double>(__x), static_cast<double>(__y));                                       \
      })

#define __HFB_IN_STD(name) \
  namespace std {          \
  using ::name;            \
  using ::name##f;         \
  }
#define __HFB_STANDARD_1(name) __HFB_OVERLOADS_1(name, __HFB_STANDARD_OVERLOAD) __HFB_IN_STD(name)
#define __HFB_STANDARD_2(name) __HFB_OVERLOADS_2(name, __HFB_STANDARD_OVERLOAD) __HFB_IN_STD(name)
#define __HFB_EXTRA_1(name) __HFB_OVERLOADS_1(name, __HFB_ALWAYS)

// Functions of the target's maths library.
#define __HFB_DECLARE(Result, name, suffix, ...) \
  __HFB_MATH_LINKAGE __device__ __attribute__((const)) Result __HFB_MATH(name, suffix)(__VA_ARGS__);
#define __HFB_LIBRARY_1(name, overloads)                                               \
  __HFB_DECLARE(float, name, _f32, float)                                              \
  __HFB_DECLARE(double, name, _f64, double)                                            \
  static __HFB_DEVICE float name##f(float __x) { return __HFB_MATH(name, _f32)(__x); } \
  static __HFB_DEVICE double name(double __x) { return __HFB_MATH(name, _f64)(__x); }  \
  overloads(name)
#define __HFB_LIBRARY_2(name)                                                                          \
  __HFB_DECLARE(float, name, _f32, float, float)                                                       \
  __HFB_DECLARE(double, name, _f64, double, double)                                                    \
  static __HFB_DEVICE float name##f(float __x, float __y) { return __HFB_MATH(name, _f32)(__x, __y); } \
  static __HFB_DEVICE double name(double __x, double __y) { return __HFB_MATH(name, _f64)(__x, __y); } \
  __HFB_STANDARD_2(name)

// Exact functions, which every compiler turns into instructions.
#define __HFB_BUILTIN_1(name)                                                       \
  static __HFB_DEVICE float name##f(float __x) { return __builtin_##name##f(__x); } \
  static __HFB_DEVICE double name(double __x) { return __builtin_##name(__x); }     \
  __HFB_IN_STD(name)
#define __HFB_BUILTIN_2(name)                                                                       \
  static __HFB_DEVICE float name##f(float __x, float __y) { return __builtin_##name##f(__x, __y); } \
  static __HFB_DEVICE double name(double __x, double __y) { return __builtin_##name(__x, __y); }    \
  __HFB_STANDARD_2(name)

#define __HFB_TO_INTEGER(name, Integer, rounding)                                                   \
  static __HFB_DEVICE Integer name##f(float __x) { return static_cast<Integer>(rounding##f(__x)); } \
  static __HFB_DEVICE Integer name(double __x) { return static_cast<Integer>(rounding(__x)); }      \
  __HFB_STANDARD_1(name)

__HFB_BUILTIN_1(fabs)
__HFB_BUILTIN_1(floor)
__HFB_BUILTIN_1(ceil)
__HFB_BUILTIN_1(trunc)
__HFB_BUILTIN_1(rint)
__HFB_BUILTIN_1(round)
__HFB_BUILTIN_2(fmin)
__HFB_BUILTIN_2(fmax)
__HFB_BUILTIN_2(copysign)

__HFB_LIBRARY_1(sqrt, __HFB_STANDARD_1)
__HFB_LIBRARY_1(cbrt, __HFB_STANDARD_1)
__HFB_LIBRARY_1(exp, __HFB_STANDARD_1)
__HFB_LIBRARY_1(exp2, __HFB_STANDARD_1)
__HFB_LIBRARY_1(expm1, __HFB_STANDARD_1)
__HFB_LIBRARY_1(log, __HFB_STANDARD_1)
__HFB_LIBRARY_1(log2, __HFB_STANDARD_1)
__HFB_LIBRARY_1(log10, __HFB_STANDARD_1)
__HFB_LIBRARY_1(log1p, __HFB_STANDARD_1)
__HFB_LIBRARY_1(logb, __HFB_STANDARD_1)
__HFB_LIBRARY_1(sin, __HFB_STANDARD_1)
__HFB_LIBRARY_1(cos, __HFB_STANDARD_1)
__HFB_LIBRARY_1(tan, __HFB_STANDARD_1)
__HFB_LIBRARY_1(asin, __HFB_STANDARD_1)
__HFB_LIBRARY_1(acos, __HFB_STANDARD_1)
__HFB_LIBRARY_1(atan, __HFB_STANDARD_1)
__HFB_LIBRARY_1(sinh, __HFB_STANDARD_1)
__HFB_LIBRARY_1(cosh, __HFB_STANDARD_1)
__HFB_LIBRARY_1(tanh, __HFB_STANDARD_1)
__HFB_LIBRARY_1(asinh, __HFB_STANDARD_1)
__HFB_LIBRARY_1(acosh, __HFB_STANDARD_1)
__HFB_LIBRARY_1(atanh, __HFB_STANDARD_1)
__HFB_LIBRARY_1(erf, __HFB_STANDARD_1)
__HFB_LIBRARY_1(erfc, __HFB_STANDARD_1)
__HFB_LIBRARY_1(lgamma, __HFB_STANDARD_1)
__HFB_LIBRARY_1(tgamma, __HFB_STANDARD_1)
__HFB_LIBRARY_1(rsqrt, __HFB_EXTRA_1)
__HFB_LIBRARY_1(exp10, __HFB_EXTRA_1)
__HFB_LIBRARY_1(sinpi, __HFB_EXTRA_1)
__HFB_LIBRARY_1(cospi, __HFB_EXTRA_1)
__HFB_LIBRARY_2(pow)
__HFB_LIBRARY_2(atan2)
__HFB_LIBRARY_2(hypot)
__HFB_LIBRARY_2(fmod)
__HFB_LIBRARY_2(remainder)
__HFB_LIBRARY_2(fdim)
__HFB_LIBRARY_2(nextafter)

__HFB_TO_INTEGER(lrint, long, rint)
__HFB_TO_INTEGER(llrint, long long, rint)
__HFB_TO_INTEGER(lround, long, round)
__HFB_TO_INTEGER(llround, long long, round)

__HFB_DECLARE(int, ilogb, _f32, float)
__HFB_DECLARE(int, ilogb, _f64, double)
__HFB_DECLARE(float, ldexp, _f32, float, int)
__HFB_DECLARE(double, ldexp, _f64, double, int)

// The libraries' own functions with a pointer parameter want it in one particular address space, so those are
// computed from the others.
#define __HFB_DERIVED(T, f, suffix, qualifiers)                                                                      \
  qualifiers T fma##f(T __x, T __y, T __z) { return __hfb::__fused(__x, __y, __z); }                                 \
  qualifiers T nearbyint##f(T __x) { return rint(__x); }                                                             \
  qualifiers int ilogb##f(T __x) { return __HFB_MATH(ilogb, suffix)(__x); }                                          \
  qualifiers T ldexp##f(T __x, int __exponent) { return __HFB_MATH(ldexp, suffix)(__x, __exponent); }                \
  qualifiers T scalbn##f(T __x, int __exponent) { return __HFB_MATH(ldexp, suffix)(__x, __exponent); }               \
  qualifiers T scalbln##f(T __x, long __exponent) {                                                                  \
    return ldexp##f(__x, __exponent > 9999 ? 9999 : __exponent < -9999 ? -9999 : static_cast<int>(__exponent));      \
  }                                                                                                                  \
  qualifiers T frexp##f(T __x, int* __exponent) {                                                                    \
    *__exponent = __x == 0 || !__hfb::__is_finite(__x) ? 0 : __HFB_MATH(ilogb, suffix)(__x) + 1;                     \
    return __HFB_MATH(ldexp, suffix)(__x, -*__exponent);                                                             \
  }                                                                                                                  \
  qualifiers T modf##f(T __x, T* __whole) {                                                                          \
    *__whole = trunc(__x);                                                                                           \
    return copysign(__builtin_isinf(__x) ? T(0) : __x - *__whole, __x);                                              \
  }                                                                                                                  \
  qualifiers T remquo##f(T __x, T __y, int* __quotient) {                                                            \
    const T __divisor = fabs(__y), __reduced = fmod(fabs(__x), 8 * __divisor); /* C asks for three bits */           \
    const T __bits = rint(__reduced / __divisor - remainder(__reduced, __divisor) / __divisor);                      \
    *__quotient = __hfb::__is_finite(__bits) ? static_cast<int>(__bits) % 8 * ((__x < 0) == (__y < 0) ? 1 : -1) : 0; \
    return remainder(__x, __y);                                                                                      \
  }

namespace __hfb {
// Translator 19 makes __builtin_isfinite false of a denormal. `cc` repairs that, but clang alone does not.
template <class _Tp>
__HFB_DEVICE bool __is_finite(_Tp __x) {
  return fabs(__x) < static_cast<_Tp>(__builtin_inff());
}

__HFB_DEVICE float __fused(float __x, float __y, float __z) { return __builtin_fmaf(__x, __y, __z); }
__HFB_DEVICE double __fused(double __x, double __y, double __z) { return __builtin_fma(__x, __y, __z); }
}  // namespace __hfb

__HFB_DERIVED(double, , _f64, static __HFB_DEVICE)
__HFB_DERIVED(float, f, _f32, static __HFB_DEVICE)
#ifdef __HIP_DEVICE_COMPILE__
__HFB_DERIVED(float, , _f32, __HFB_PREFERRED)
template <class _Ap, class _Bp, class _Cp>
__HFB_PREFERRED __hfb::_Promoted<_Ap, _Bp, _Cp> fma(_Ap __x, _Bp __y, _Cp __z) {
  return fma(static_cast<double>(__x), static_cast<double>(__y), static_cast<double>(__z));
}
#else
// The standard library's float overloads of these three are not constexpr, so kernels need ours to be declared.
__device__ float frexp(float __x, int* __exponent);
__device__ float modf(float __x, float* __whole);
__device__ float remquo(float __x, float __y, int* __quotient);
#endif
__HFB_IN_STD(fma)
__HFB_IN_STD(nearbyint)
__HFB_IN_STD(ilogb)
__HFB_IN_STD(ldexp)
__HFB_IN_STD(scalbn)
__HFB_IN_STD(scalbln)
__HFB_IN_STD(frexp)
__HFB_IN_STD(modf)
__HFB_IN_STD(remquo)

static __HFB_DEVICE void sincosf(float __x, float* __sine, float* __cosine) {
  *__sine = sinf(__x), *__cosine = cosf(__x);
}
static __HFB_DEVICE void sincos(double __x, double* __sine, double* __cosine) {
  *__sine = sin(__x), *__cosine = cos(__x);
}

static __HFB_DEVICE void sincospif(float __x, float* __sine, float* __cosine) {
  *__sine = sinpif(__x), *__cosine = cospif(__x);
}
static __HFB_DEVICE void sincospi(double __x, double* __sine, double* __cosine) {
  *__sine = sinpi(__x), *__cosine = cospi(__x);
}

// A NaN gets no payload from its tag. The last four are the C library's own names for its tests.
#define __HFB_MINOR(T, f, suffix)                                                                              \
  __HFB_MATH_LINKAGE __device__ __attribute__((const)) T __HFB_MATH(pow##n, suffix)(T, int);                   \
  static __HFB_DEVICE T powi##f(T __x, int __exponent) { return __HFB_MATH(pow##n, suffix)(__x, __exponent); } \
  static __HFB_DEVICE T nan##f(const char*) { return __builtin_nan##f(""); }                                   \
  static __HFB_DEVICE int __finite##f(T __x) { return __hfb::__is_finite(__x); }                               \
  static __HFB_DEVICE int __isinf##f(T __x) { return __builtin_isinf(__x); }                                   \
  static __HFB_DEVICE int __isnan##f(T __x) { return __builtin_isnan(__x); }                                   \
  static __HFB_DEVICE int __signbit##f(T __x) { return __builtin_signbit(__x); }
__HFB_MINOR(float, f, _f32)
__HFB_MINOR(double, , _f64)
__HFB_IN_STD(nan)

static __HFB_DEVICE _Float16 pow(_Float16 __x, int __exponent) {
  return static_cast<_Float16>(powif(static_cast<float>(__x), __exponent));
}
namespace std {
using ::pow;
}  // namespace std

// Faster and less exact.
#define __HFB_FAST(name)                                                                             \
  __HFB_MATH_LINKAGE __device__ __attribute__((const)) float __HFB_MATH(native_##name, _f32)(float); \
  static __HFB_DEVICE float __##name##f(float __x) { return __HFB_MATH(native_##name, _f32)(__x); }
__HFB_FAST(sin)
__HFB_FAST(cos)
__HFB_FAST(exp)
__HFB_FAST(exp10)
__HFB_FAST(log)
__HFB_FAST(log2)
__HFB_FAST(log10)

static __HFB_DEVICE float __tanf(float __x) { return __sinf(__x) / __cosf(__x); }
static __HFB_DEVICE float __powf(float __x, float __y) { return __expf(__y * __logf(__x)); }
static __HFB_DEVICE void __sincosf(float __x, float* __sine, float* __cosine) {
  *__sine = __sinf(__x), *__cosine = __cosf(__x);
}
__HFB_DEVICE float __fdividef(float __x, float __y) { return __x / __y; }
static __HFB_DEVICE float fdividef(float __x, float __y) { return __x / __y; }
__HFB_DEVICE float __saturatef(float __x) { return fminf(fmaxf(__x, 0), 1); }

#undef __HFB_FAST
#undef __HFB_MINOR
#undef __HFB_DERIVED
#undef __HFB_TO_INTEGER
#undef __HFB_BUILTIN_2
#undef __HFB_BUILTIN_1
#undef __HFB_LIBRARY_2
#undef __HFB_LIBRARY_1
#undef __HFB_DECLARE
#undef __HFB_EXTRA_1
#undef __HFB_STANDARD_2
#undef __HFB_STANDARD_1
#undef __HFB_IN_STD
#undef __HFB_OVERLOADS_2
#undef __HFB_OVERLOADS_1
#undef __HFB_PREFERRED
#undef __HFB_ALWAYS
#undef __HFB_STANDARD_OVERLOAD

#endif
