// The functions of a 16-bit float type and of its pair. hip_fp16.h and hip_bf16.h each include this file, after
// defining:
//   __HFB_ONE, __HFB_TWO        the two types
//   __HFB_NAME(before, after)   a name with the type's word in the middle
//   __HFB_OF_HALF, __HFB_OF_BF  nothing for that type, and __HFB_OPTIONAL for the other
//
// AMD gives some of these to one type only, or to neither, and programs fill the gaps themselves. Those are templates
// here, so that a program's own definition is allowed, and preferred.
#include "arithmetic.h"

#define __HFB_OPTIONAL template <class = void>
#define __HFB_FLOATS __hfb::__floats

// Bits.
__HFB_SMALL unsigned short __HFB_NAME(__, _as_ushort)(__HFB_ONE __a) { return __HFB_FLOATS::__bits_of(__a); }
__HFB_SMALL short __HFB_NAME(__, _as_short)(__HFB_ONE __a) { return __builtin_bit_cast(short, __a); }
__HFB_SMALL __HFB_ONE __HFB_NAME(__ushort_as_, )(unsigned short __a) { return __builtin_bit_cast(__HFB_ONE, __a); }
__HFB_SMALL __HFB_ONE __HFB_NAME(__short_as_, )(short __a) { return __builtin_bit_cast(__HFB_ONE, __a); }

// Making pairs and taking them apart.
__HFB_OF_HALF __HFB_SMALL __HFB_TWO __HFB_NAME(make_, 2)(__HFB_ONE __a, __HFB_ONE __b) { return {__a, __b}; }
__HFB_SMALL __HFB_TWO __HFB_NAME(__halves2, 2)(__HFB_ONE __a, __HFB_ONE __b) { return {__a, __b}; }
__HFB_SMALL __HFB_ONE __HFB_NAME(__low2, )(__HFB_TWO __a) { return __a.x; }
__HFB_SMALL __HFB_ONE __HFB_NAME(__high2, )(__HFB_TWO __a) { return __a.y; }
__HFB_SMALL __HFB_TWO __HFB_NAME(__low2, 2)(__HFB_TWO __a) { return {__a.x, __a.x}; }
__HFB_SMALL __HFB_TWO __HFB_NAME(__high2, 2)(__HFB_TWO __a) { return {__a.y, __a.y}; }
__HFB_SMALL __HFB_TWO __HFB_NAME(__lows2, 2)(__HFB_TWO __a, __HFB_TWO __b) { return {__a.x, __b.x}; }
__HFB_SMALL __HFB_TWO __HFB_NAME(__highs2, 2)(__HFB_TWO __a, __HFB_TWO __b) { return {__a.y, __b.y}; }
__HFB_SMALL __HFB_TWO __lowhigh2highlow(__HFB_TWO __a) { return {__a.y, __a.x}; }

// Conversions.
#define __HFB_ROUNDED(number, rounding) \
  __HFB_FLOATS::__with_bits<__HFB_ONE>(__HFB_FLOATS::__encode<__HFB_ONE::_Format>(number, __HFB_FLOATS::rounding))
#define __HFB_NEAREST(number) __HFB_ROUNDED(number, __kNearest)

__HFB_SMALL __HFB_ONE __HFB_NAME(__float2, )(float __a) { return __HFB_NEAREST(__a); }
__HFB_OF_BF __HFB_SMALL __HFB_ONE __HFB_NAME(__double2, )(double __a) { return __HFB_NEAREST(__a); }
__HFB_SMALL __HFB_TWO __HFB_NAME(__float22, 2_rn)(float2 __a) { return {__HFB_NEAREST(__a.x), __HFB_NEAREST(__a.y)}; }
__HFB_OF_HALF __HFB_SMALL __HFB_TWO __HFB_NAME(__floats2, 2_rn)(float __a, float __b) {
  return {__HFB_NEAREST(__a), __HFB_NEAREST(__b)};
}
__HFB_OF_HALF __HFB_SMALL __HFB_TWO __HFB_NAME(__float2, 2_rn)(float __a) {
  return {__HFB_NEAREST(__a), __HFB_NEAREST(__a)};
}
__HFB_SMALL float __HFB_NAME(__, 2float)(__HFB_ONE __a) { return __HFB_FLOATS::__low(__a); }
__HFB_SMALL float __low2float(__HFB_TWO __a) { return __HFB_FLOATS::__low(__a); }
__HFB_SMALL float __high2float(__HFB_TWO __a) { return __HFB_FLOATS::__high(__a); }
__HFB_SMALL float2 __HFB_NAME(__, 22float2)(__HFB_TWO __a) { return {__low2float(__a), __high2float(__a)}; }

#define __HFB_FROM(from, T, suffix, rounding) \
  __HFB_OF_HALF __HFB_SMALL __HFB_ONE __HFB_NAME(from, suffix)(T __a) { return __HFB_ROUNDED(__a, rounding); }
#define __HFB_BOTH_WAYS(from, to, T, suffix, rounding)                                         \
  __HFB_FROM(from, T, suffix, rounding)                                                        \
  __HFB_OF_HALF __HFB_SMALL T __HFB_NAME(__, to##suffix)(__HFB_ONE __a) {                      \
    return __HFB_FLOATS::_Number<T>::__from(__HFB_FLOATS::__low(__a), __HFB_FLOATS::rounding); \
  }
#define __HFB_ROUNDING(suffix, rounding)                                \
  __HFB_FROM(__float2, float, suffix, rounding)                         \
  __HFB_BOTH_WAYS(__short2, 2short, short, suffix, rounding)            \
  __HFB_BOTH_WAYS(__ushort2, 2ushort, unsigned short, suffix, rounding) \
  __HFB_BOTH_WAYS(__int2, 2int, int, suffix, rounding)                  \
  __HFB_BOTH_WAYS(__uint2, 2uint, unsigned, suffix, rounding)           \
  __HFB_BOTH_WAYS(__ll2, 2ll, long long, suffix, rounding)              \
  __HFB_BOTH_WAYS(__ull2, 2ull, unsigned long long, suffix, rounding)
__HFB_ROUNDING(_rn, __kNearest)
__HFB_ROUNDING(_rz, __kTowardZero)
__HFB_ROUNDING(_ru, __kUp)
__HFB_ROUNDING(_rd, __kDown)

// Classes and comparisons. For a pair the answer is 1 or 0 in each place, or with `b` whether it holds in both.
#define __HFB_TRUTHS(first, second)                                                  \
  __HFB_FLOATS::__with_bits<__HFB_TWO>(((first) ? __HFB_ONE::_Format::__kOne : 0u) | \
                                       ((second) ? __HFB_ONE::_Format::__kOne << 16 : 0u))

__HFB_SMALL bool __hisnan(__HFB_ONE __a) {
  return __HFB_FLOATS::__bits_of(__HFB_FLOATS::__absolute(__a)) > __HFB_ONE::_Format::__kOverflow;
}
__HFB_SMALL bool __hisinf(__HFB_ONE __a) {
  return __HFB_FLOATS::__bits_of(__HFB_FLOATS::__absolute(__a)) == __HFB_ONE::_Format::__kOverflow;
}
__HFB_SMALL __HFB_TWO __hisnan2(__HFB_TWO __a) { return __HFB_TRUTHS(__hisnan(__a.x), __hisnan(__a.y)); }
__HFB_OF_HALF __HFB_SMALL __HFB_TWO __hisinf2(__HFB_TWO __a) { return __HFB_TRUTHS(__hisinf(__a.x), __hisinf(__a.y)); }

#define __HFB_COMPARISON(name, of_pairs, ...)                                            \
  __HFB_SMALL bool __h##name(__HFB_ONE __first, __HFB_ONE __second) {                    \
    const float __a = __HFB_FLOATS::__low(__first), __b = __HFB_FLOATS::__low(__second); \
    return __VA_ARGS__;                                                                  \
  }                                                                                      \
  __HFB_SMALL bool __hb##name##2(__HFB_TWO __a, __HFB_TWO __b) {                         \
    return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y);                           \
  }                                                                                      \
  of_pairs __HFB_SMALL __HFB_TWO __h##name##2(__HFB_TWO __a, __HFB_TWO __b) {            \
    return __HFB_TRUTHS(__h##name(__a.x, __b.x), __h##name(__a.y, __b.y));               \
  }
__HFB_COMPARISON(eq, , __a == __b)
__HFB_COMPARISON(ne, , __a != __b)
__HFB_COMPARISON(lt, , __a < __b)
__HFB_COMPARISON(le, , __a <= __b)
__HFB_COMPARISON(gt, , __a > __b)
__HFB_COMPARISON(ge, , __a >= __b)
__HFB_COMPARISON(equ, __HFB_OF_HALF, !(__a < __b) && !(__a > __b))
__HFB_COMPARISON(neu, __HFB_OF_HALF, __a != __b)
__HFB_COMPARISON(ltu, __HFB_OF_HALF, !(__a >= __b))
__HFB_COMPARISON(leu, __HFB_OF_HALF, !(__a > __b))
__HFB_COMPARISON(gtu, __HFB_OF_HALF, !(__a <= __b))
__HFB_COMPARISON(geu, __HFB_OF_HALF, !(__a < __b))

// These pass over a NaN, and their _nan forms return it.
#define __HFB_EXTREME(name, beats)                                                                \
  __HFB_SMALL __HFB_ONE name(__HFB_ONE __a, __HFB_ONE __b) {                                      \
    if (__hisnan(__b)) return __hisnan(__a) ? __HFB_FLOATS::__with_bits<__HFB_ONE>(0x7fff) : __a; \
    return beats(__a, __b) ? __a : __b;                                                           \
  }                                                                                               \
  __HFB_OF_HALF __HFB_SMALL __HFB_ONE name##_nan(__HFB_ONE __a, __HFB_ONE __b) {                  \
    return __hisnan(__a) || beats(__a, __b) ? __a : __b;                                          \
  }                                                                                               \
  __HFB_OF_BF __HFB_SMALL __HFB_TWO name##2(__HFB_TWO __a, __HFB_TWO __b) {                       \
    return {name(__a.x, __b.x), name(__a.y, __b.y)};                                              \
  }
__HFB_EXTREME(__hmax, __hgt)
__HFB_EXTREME(__hmin, __hlt)

// Arithmetic. The _rn forms are never fused with another operation, and the _sat forms clamp to [0, 1].
namespace __hfb {
namespace __floats {
__HFB_SMALL __HFB_ONE __saturated(__HFB_ONE __a) {
  return __low(__a) < 0 ? __with_bits<__HFB_ONE>(0) : __low(__a) > 1 ? __one<__HFB_ONE>() : __a;
}
__HFB_SMALL __HFB_TWO __saturated(__HFB_TWO __a) { return {__saturated(__a.x), __saturated(__a.y)}; }
}  // namespace __floats
}  // namespace __hfb

#define __HFB_BINARY(T, name, Operation, RoundedOperation)                                                            \
  __HFB_SMALL T name(T __a, T __b) { return __HFB_FLOATS::__compute<__HFB_FLOATS::Operation>(__a, __b); }             \
  __HFB_SMALL T name##_rn(T __a, T __b) { return __HFB_FLOATS::__compute<__HFB_FLOATS::RoundedOperation>(__a, __b); } \
  __HFB_OF_HALF __HFB_SMALL T name##_sat(T __a, T __b) { return __HFB_FLOATS::__saturated(name(__a, __b)); }
#define __HFB_ARITHMETIC(T, two)                                                                                   \
  __HFB_BINARY(T, __hadd##two, _Sum, _RoundedSum)                                                                  \
  __HFB_BINARY(T, __hsub##two, _Difference, _RoundedDifference)                                                    \
  __HFB_BINARY(T, __hmul##two, _Product, _RoundedProduct)                                                          \
  __HFB_SMALL T __h##two##div(T __a, T __b) { return __HFB_FLOATS::__compute<__HFB_FLOATS::_Quotient>(__a, __b); } \
  __HFB_SMALL T __hneg##two(T __a) { return __HFB_FLOATS::__negated(__a); }                                        \
  __HFB_SMALL T __habs##two(T __a) { return __HFB_FLOATS::__absolute(__a); }                                       \
  __HFB_SMALL T __hfma##two(T __a, T __b, T __c) {                                                                 \
    return __HFB_FLOATS::__compute<__HFB_FLOATS::_Fused>(__a, __b, __c);                                           \
  }                                                                                                                \
  __HFB_OF_HALF __HFB_SMALL T __hfma##two##_sat(T __a, T __b, T __c) {                                             \
    return __HFB_FLOATS::__saturated(__hfma##two(__a, __b, __c));                                                  \
  }
__HFB_ARITHMETIC(__HFB_ONE, )
__HFB_ARITHMETIC(__HFB_TWO, 2)

// Loads. The hints about caches are ignored.
#define __HFB_LOAD(name)                                                                      \
  __HFB_OF_HALF __HFB_SMALL __HFB_ONE name(const __HFB_ONE* __address) { return *__address; } \
  __HFB_OF_HALF __HFB_SMALL __HFB_TWO name(const __HFB_TWO* __address) { return *__address; }
__HFB_LOAD(__ldg)
__HFB_LOAD(__ldca)
__HFB_LOAD(__ldcg)
__HFB_LOAD(__ldcs)

#ifdef __HIP__
__HFB_DEVICE __HFB_TWO unsafeAtomicAdd(__HFB_TWO* __address, __HFB_TWO __value) {
  const auto __add = [=](unsigned __old) {
    return __HFB_FLOATS::__bits_of(__hadd2_rn(__HFB_FLOATS::__with_bits<__HFB_TWO>(__old), __value));
  };
  return __HFB_FLOATS::__with_bits<__HFB_TWO>(
      __hfb::__update<__hfb::__kDevice>(reinterpret_cast<unsigned*>(__address), __add));
}

// No device has atomics of 16 bits, so this replaces the word around the value and keeps its other half.
__HFB_DEVICE __HFB_ONE unsafeAtomicAdd(__HFB_ONE* __address, __HFB_ONE __value) {
  const auto __offset = static_cast<unsigned>(reinterpret_cast<unsigned long long>(__address) & 2);
  const unsigned __shift = 8 * __offset;
  const auto __add = [=](unsigned __old) {
    const __HFB_ONE __sum = __hadd_rn(__HFB_FLOATS::__with_bits<__HFB_ONE>(__old >> __shift), __value);
    return (__old & ~(0xffffu << __shift)) | unsigned{__HFB_FLOATS::__bits_of(__sum)} << __shift;
  };
  auto* const __word = reinterpret_cast<unsigned*>(reinterpret_cast<char*>(__address) - __offset);
  return __HFB_FLOATS::__with_bits<__HFB_ONE>(__hfb::__update<__hfb::__kDevice>(__word, __add) >> __shift);
}

__HFB_OPTIONAL __HFB_DEVICE __HFB_ONE atomicAdd(__HFB_ONE* __address, __HFB_ONE __value) {
  return unsafeAtomicAdd(__address, __value);
}
__HFB_OPTIONAL __HFB_DEVICE __HFB_TWO atomicAdd(__HFB_TWO* __address, __HFB_TWO __value) {
  return unsafeAtomicAdd(__address, __value);
}

// Maths, where hip_runtime.h has it.
#if __STDC_HOSTED__ || !defined(_WIN32)
#define __HFB_FUNCTION(name, result)                     \
  __HFB_DEVICE __HFB_ONE h##name(__HFB_ONE __argument) { \
    const float __a = __HFB_FLOATS::__low(__argument);   \
    return __HFB_NEAREST(result);                        \
  }                                                      \
  __HFB_DEVICE __HFB_TWO h2##name(__HFB_TWO __a) { return {h##name(__a.x), h##name(__a.y)}; }
__HFB_FUNCTION(trunc, truncf(__a))
__HFB_FUNCTION(ceil, ceilf(__a))
__HFB_FUNCTION(floor, floorf(__a))
__HFB_FUNCTION(rint, rintf(__a))
__HFB_FUNCTION(sin, sinf(__a))
__HFB_FUNCTION(cos, cosf(__a))
__HFB_FUNCTION(exp, expf(__a))
__HFB_FUNCTION(exp2, exp2f(__a))
__HFB_FUNCTION(exp10, exp10f(__a))
__HFB_FUNCTION(log, logf(__a))
__HFB_FUNCTION(log2, log2f(__a))
__HFB_FUNCTION(log10, log10f(__a))
__HFB_FUNCTION(sqrt, sqrtf(__a))
__HFB_FUNCTION(rsqrt, rsqrtf(__a))
__HFB_FUNCTION(rcp, 1 / __a)
#undef __HFB_FUNCTION
#endif
#endif

#undef __HFB_LOAD
#undef __HFB_ARITHMETIC
#undef __HFB_BINARY
#undef __HFB_EXTREME
#undef __HFB_COMPARISON
#undef __HFB_TRUTHS
#undef __HFB_ROUNDING
#undef __HFB_BOTH_WAYS
#undef __HFB_FROM
#undef __HFB_NEAREST
#undef __HFB_ROUNDED
#undef __HFB_FLOATS
#undef __HFB_OPTIONAL
#undef __HFB_OF_BF
#undef __HFB_OF_HALF
#undef __HFB_NAME
#undef __HFB_TWO
#undef __HFB_ONE
