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
#define __HFB_PREFERRED static __HFB_DEVICE __attribute__((enable_if(true, "")))

namespace __hfb {
// Integers and mixed arguments are computed in double precision.
template <class A, class B = A, class C = A, class Result = double>
using Promoted = typename std::enable_if<
    std::is_arithmetic<A>::value && std::is_arithmetic<B>::value && std::is_arithmetic<C>::value, Result>::type;
}  // namespace __hfb

// Given sinf(float) and sin(double), these add the other overloads.
#define __HFB_OVERLOADS_1(name, when)                                                                         \
  when(__HFB_PREFERRED auto name(float x)->decltype(name##f(x)) { return name##f(x); })                       \
      when(template <class A> __HFB_PREFERRED auto name(A x)->__hfb::Promoted<A, A, A, decltype(name(0.0))> { \
        return name(static_cast<double>(x));                                                                  \
      })
#define __HFB_OVERLOADS_2(name, when)                                                         \
  when(__HFB_PREFERRED float name(float x, float y) { return name##f(x, y); })                \
      when(template <class A, class B> __HFB_PREFERRED __hfb::Promoted<A, B> name(A x, B y) { \
        return name(static_cast<double>(x), static_cast<double>(y));                          \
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
#define __HFB_LIBRARY_1(name, overloads)                                          \
  __HFB_DECLARE(float, name, f32, float)                                          \
  __HFB_DECLARE(double, name, f64, double)                                        \
  static __HFB_DEVICE float name##f(float x) { return __HFB_MATH(name, f32)(x); } \
  static __HFB_DEVICE double name(double x) { return __HFB_MATH(name, f64)(x); }  \
  overloads(name)
#define __HFB_LIBRARY_2(name)                                                                 \
  __HFB_DECLARE(float, name, f32, float, float)                                               \
  __HFB_DECLARE(double, name, f64, double, double)                                            \
  static __HFB_DEVICE float name##f(float x, float y) { return __HFB_MATH(name, f32)(x, y); } \
  static __HFB_DEVICE double name(double x, double y) { return __HFB_MATH(name, f64)(x, y); } \
  __HFB_STANDARD_2(name)

// Exact functions, which every compiler turns into instructions.
#define __HFB_BUILTIN_1(name)                                                   \
  static __HFB_DEVICE float name##f(float x) { return __builtin_##name##f(x); } \
  static __HFB_DEVICE double name(double x) { return __builtin_##name(x); }     \
  __HFB_IN_STD(name)
#define __HFB_BUILTIN_2(name)                                                               \
  static __HFB_DEVICE float name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  static __HFB_DEVICE double name(double x, double y) { return __builtin_##name(x, y); }    \
  __HFB_STANDARD_2(name)

#define __HFB_TO_INTEGER(name, Integer, rounding)                                               \
  static __HFB_DEVICE Integer name##f(float x) { return static_cast<Integer>(rounding##f(x)); } \
  static __HFB_DEVICE Integer name(double x) { return static_cast<Integer>(rounding(x)); }      \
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

__HFB_DECLARE(int, ilogb, f32, float)
__HFB_DECLARE(int, ilogb, f64, double)
__HFB_DECLARE(float, ldexp, f32, float, int)
__HFB_DECLARE(double, ldexp, f64, double, int)

// The libraries' own functions with a pointer parameter want it in one particular address space, so those are
// computed from the others.
#define __HFB_DERIVED(T, f, suffix, qualifiers)                                                            \
  qualifiers T fma##f(T x, T y, T z) { return __hfb::fused(x, y, z); }                                     \
  qualifiers T nearbyint##f(T x) { return rint(x); }                                                       \
  qualifiers int ilogb##f(T x) { return __HFB_MATH(ilogb, suffix)(x); }                                    \
  qualifiers T ldexp##f(T x, int exponent) { return __HFB_MATH(ldexp, suffix)(x, exponent); }              \
  qualifiers T scalbn##f(T x, int exponent) { return __HFB_MATH(ldexp, suffix)(x, exponent); }             \
  qualifiers T frexp##f(T x, int* exponent) {                                                              \
    *exponent = x == 0 || !__builtin_isfinite(x) ? 0 : __HFB_MATH(ilogb, suffix)(x) + 1;                   \
    return __HFB_MATH(ldexp, suffix)(x, -*exponent);                                                       \
  }                                                                                                        \
  qualifiers T modf##f(T x, T* whole) {                                                                    \
    *whole = trunc(x);                                                                                     \
    return copysign(__builtin_isinf(x) ? T(0) : x - *whole, x);                                            \
  }                                                                                                        \
  qualifiers T remquo##f(T x, T y, int* quotient) {                                                        \
    const T divisor = fabs(y), reduced = fmod(fabs(x), 8 * divisor); /* C asks for three bits */           \
    const T bits = rint(reduced / divisor - remainder(reduced, divisor) / divisor);                        \
    *quotient = __builtin_isfinite(bits) ? static_cast<int>(bits) % 8 * ((x < 0) == (y < 0) ? 1 : -1) : 0; \
    return remainder(x, y);                                                                                \
  }

namespace __hfb {
__HFB_DEVICE float fused(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__HFB_DEVICE double fused(double x, double y, double z) { return __builtin_fma(x, y, z); }
}  // namespace __hfb

__HFB_DERIVED(double, , f64, static __HFB_DEVICE)
__HFB_DERIVED(float, f, f32, static __HFB_DEVICE)
#ifdef __HIP_DEVICE_COMPILE__
__HFB_DERIVED(float, , f32, __HFB_PREFERRED)
template <class A, class B, class C>
__HFB_PREFERRED __hfb::Promoted<A, B, C> fma(A x, B y, C z) {
  return fma(static_cast<double>(x), static_cast<double>(y), static_cast<double>(z));
}
#else
// The standard library's float overloads of these three are not constexpr, so kernels need ours to be declared.
__device__ float frexp(float x, int* exponent);
__device__ float modf(float x, float* whole);
__device__ float remquo(float x, float y, int* quotient);
#endif
__HFB_IN_STD(fma)
__HFB_IN_STD(nearbyint)
__HFB_IN_STD(ilogb)
__HFB_IN_STD(ldexp)
__HFB_IN_STD(scalbn)
__HFB_IN_STD(frexp)
__HFB_IN_STD(modf)
__HFB_IN_STD(remquo)

static __HFB_DEVICE void sincosf(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }
static __HFB_DEVICE void sincos(double x, double* sine, double* cosine) { *sine = sin(x), *cosine = cos(x); }

// Faster and less exact.
#define __HFB_FAST(name)                          \
  __HFB_DECLARE(float, native_##name, f32, float) \
  static __HFB_DEVICE float __##name##f(float x) { return __HFB_MATH(native_##name, f32)(x); }
__HFB_FAST(sin)
__HFB_FAST(cos)
__HFB_FAST(exp)
__HFB_FAST(exp10)
__HFB_FAST(log)
__HFB_FAST(log2)
__HFB_FAST(log10)

static __HFB_DEVICE float __tanf(float x) { return __sinf(x) / __cosf(x); }
static __HFB_DEVICE float __powf(float x, float y) { return __expf(y * __logf(x)); }
static __HFB_DEVICE void __sincosf(float x, float* sine, float* cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
__HFB_DEVICE float __fdividef(float x, float y) { return x / y; }
__HFB_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

#undef __HFB_FAST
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
