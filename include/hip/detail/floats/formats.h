// The floating-point formats of 8 and 16 bits, and conversions between their bits and other numbers.
//
// A float holds every value of these formats, so all conversions go through one. A wider number is first cut to a float
// whose last bit is set if anything was lost. Rounding that float then gives what rounding the number would have.
//
// Only AMD targets use a 16-bit float type. In SPIR-V it is optional, as is double, and a driver that lacks one refuses
// the whole module.
#ifndef HIP_DETAIL_FLOATS_FORMATS_H
#define HIP_DETAIL_FLOATS_FORMATS_H

#include "../keywords.h"

#define __HFB_SMALL __host__ __device__ __forceinline__

// For the longer functions, whose copies would make an unoptimised build slow.
#define __HFB_SMALL_SHARED __host__ __device__ inline

#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
#define __HFB_NATIVE_HALF
#endif

namespace __hfb {
namespace __floats {

enum _Rounding { __kNearest, __kTowardZero, __kUp, __kDown };

enum _Specials {
  __kIeee,          // the highest exponent is for infinities and NaNs
  __kFinite,        // no infinities, and only the highest magnitude is NaN
  __kUnsignedZero,  // no infinities, and NaN takes the place of -0
};

template <int __exponent_bits, int __fraction_bits, _Specials __specials>
struct _Format {
  static constexpr int __kExponentBits = __exponent_bits;
  static constexpr int __kFractionBits = __fraction_bits;
  static constexpr _Specials __kSpecials = __specials;
  static constexpr unsigned __kBias = (1u << (__exponent_bits - 1)) - (__specials == __kUnsignedZero ? 0 : 1);
  static constexpr unsigned __kSign = 1u << (__exponent_bits + __fraction_bits);
  static constexpr unsigned __kOne = __kBias << __fraction_bits;

  // The code after that of the largest number: infinity if there is one, and else NaN.
  static constexpr unsigned __kOverflow = __kSign - (__specials == __kIeee     ? 1u << __fraction_bits
                                                     : __specials == __kFinite ? 1
                                                                               : 0);
};

using _Half = _Format<5, 10, __kIeee>;
using _Bfloat = _Format<8, 7, __kIeee>;

constexpr unsigned __kFloatSign = 0x80000000, __kFloatInfinity = 0x7f800000, __kFloatQuiet = 0x400000;

__HFB_SMALL unsigned __float_bits(float __x) { return __builtin_bit_cast(unsigned, __x); }
__HFB_SMALL float __float_of(unsigned __bits) { return __builtin_bit_cast(float, __bits); }
__HFB_SMALL float __power_of_two(int __exponent) { return __float_of(static_cast<unsigned>(127 + __exponent) << 23); }

template <class _Fp>
__HFB_SMALL_SHARED float __widen(unsigned __code) {
  constexpr int __extra = 23 - _Fp::__kFractionBits;
  if (_Fp::__kExponentBits == 8) return __float_of(__code << __extra);
  const unsigned __magnitude = __code & (_Fp::__kSign - 1);
  unsigned __bits = (__magnitude << __extra) + ((127 - _Fp::__kBias) << 23);
  if (__magnitude >> _Fp::__kFractionBits == 0) {
    const float __step = __power_of_two(1 - static_cast<int>(_Fp::__kBias) - _Fp::__kFractionBits);
    __bits = __float_bits(static_cast<float>(__magnitude) * __step);
  }
  if (__magnitude >= _Fp::__kOverflow) __bits |= __kFloatInfinity;
  if (_Fp::__kSpecials == __kUnsignedZero && __code == _Fp::__kSign) __bits = __kFloatInfinity | __kFloatQuiet;
  return __float_of(__code & _Fp::__kSign ? __bits | __kFloatSign : __bits);
}

// The one place that rounds. It uses integers alone, so neither the rounding mode nor flushing to zero affects it.
template <class _Fp>
__HFB_SMALL_SHARED unsigned __round(float __x, _Rounding __rounding) {
  const unsigned __magnitude = __float_bits(__x) & ~__kFloatSign;
  const bool __negative = __float_bits(__x) != __magnitude;
  const bool __outward = __rounding == (__negative ? __kDown : __kUp);

  // With the exponent above the fraction, a carry out of the fraction lands where it should.
  constexpr unsigned __extra = 23 - _Fp::__kFractionBits, __lowest_normal = 128 - _Fp::__kBias;
  unsigned __exact = __magnitude - ((__lowest_normal - 1) << 23), __dropped = __extra;
  const unsigned __exponent = __magnitude >> 23;
  if (__lowest_normal > 1 && __exponent < __lowest_normal) {
    __exact = (__magnitude & 0x7fffff) | (__exponent ? 0x800000u : 0u);
    __dropped += __lowest_normal - __exponent;
    if (__dropped > 25) __dropped = 25;
  }
  const unsigned __mask = (1u << __dropped) - 1;
  const unsigned __push = __rounding == __kNearest ? __mask / 2 + (__exact >> __dropped & 1) : __outward ? __mask : 0;
  unsigned __code = (__exact + __push) >> __dropped;

  if (__code >= _Fp::__kOverflow) {
    const bool __overflows = __rounding == __kNearest || __outward || __magnitude >= __kFloatInfinity;
    __code = _Fp::__kOverflow - (__overflows ? 0u : 1u);
  }
  if (_Fp::__kSpecials == __kIeee && __magnitude > __kFloatInfinity) {
    __code = _Fp::__kOverflow | ((__magnitude | __kFloatQuiet) & 0x7fffff) >> __extra;
  }
  return __negative && (__code != 0 || _Fp::__kSpecials != __kUnsignedZero) ? __code | _Fp::__kSign : __code;
}

#ifdef __HFB_NATIVE_HALF
template <>
__HFB_SMALL float __widen<_Half>(unsigned __code) {
  return __builtin_bit_cast(_Float16, static_cast<unsigned short>(__code));
}
#endif

template <class _Fp>
__HFB_SMALL unsigned short __narrow(float __x, _Rounding __rounding = __kNearest) {
#ifdef __HFB_NATIVE_HALF
  if (__is_same(_Fp, _Half) && __rounding == __kNearest) {
    return __builtin_bit_cast(unsigned short, static_cast<_Float16>(__x));
  }
#endif
  return static_cast<unsigned short>(__round<_Fp>(__x, __rounding));
}

// Cuts a number that is not quite `__nearest`, but lies on its inner or its outer side.
__HFB_SMALL float __cut_beside(float __nearest, bool __inner) {
  return __float_of((__float_bits(__nearest) - (__inner ? 1u : 0u)) | 1);
}

// The conversions of each built-in type: __cut<format> gives a float that is ready to round, and __from is the way
// back.
template <class _Tp>
struct _Number {};

template <class _Tp>
struct _Real {
  using _Exists = int;

  template <class _Fp>
  static __HFB_SMALL float __cut(_Tp __x) {
    const float __nearest = static_cast<float>(__x);
    const _Tp __back = static_cast<_Tp>(__nearest);
    if (sizeof(_Tp) <= sizeof(float) || !(__back < __x || __back > __x)) return __nearest;
    return __cut_beside(__nearest, (__back > __x) == (__x > 0));
  }

  static __HFB_SMALL _Tp __from(float __x) { return static_cast<_Tp>(__x); }
};

template <class _Tp>
struct _Integer {
  using _Exists = int;
  static constexpr bool __kSigned = static_cast<_Tp>(-1) < 1;
  static constexpr int __kDigits = 8 * static_cast<int>(sizeof(_Tp)) - __kSigned;

  template <class _Fp>
  static __HFB_SMALL float __cut(_Tp __x) {
    // An integer that a float cannot hold overflows every format but one.
    if (__kDigits <= 24 || _Fp::__kBias < 24) return static_cast<float>(__x);
    const bool __negative = __kSigned && static_cast<long long>(__x) < 0;
    const auto __bits = static_cast<unsigned long long>(__x), __magnitude = __negative ? 0 - __bits : __bits;
    const int __dropped = 40 - __builtin_clzll(__magnitude | 0x800000);
    const auto __kept = __magnitude >> __dropped;
    const unsigned __marked = static_cast<unsigned>(__kept) | (__kept << __dropped != __magnitude ? 1u : 0u);
    const float __result = static_cast<float>(__marked) * __power_of_two(__dropped);
    return __negative ? -__result : __result;
  }

  // What is out of range gives the nearest end of it, and NaN gives 0.
  static __HFB_SMALL _Tp __from(float __x, _Rounding __rounding = __kTowardZero) {
    constexpr _Tp __highest = static_cast<_Tp>(~0ull >> (64 - __kDigits));
    if (__rounding == __kNearest) __x = __builtin_rintf(__x);
    if (__rounding == __kUp) __x = __builtin_ceilf(__x);
    if (__rounding == __kDown) __x = __builtin_floorf(__x);
    if (__x >= __power_of_two(__kDigits)) return __highest;
    if (__x <= (__kSigned ? -__power_of_two(__kDigits) : 0.0f)) return static_cast<_Tp>(~__highest);
    return __builtin_isnan(__x) ? _Tp() : static_cast<_Tp>(__x);
  }
};

#define __HFB_EACH_INTEGER(X) \
  X(char)                     \
  X(signed char)              \
  X(unsigned char)            \
  X(short)                    \
  X(unsigned short)           \
  X(int)                      \
  X(unsigned)                 \
  X(long)                     \
  X(unsigned long)            \
  X(long long)                \
  X(unsigned long long)

#define __HFB_INTEGER(T) \
  template <>            \
  struct _Number<T> : _Integer<T> {};
__HFB_EACH_INTEGER(__HFB_INTEGER)
__HFB_INTEGER(wchar_t)
__HFB_INTEGER(char16_t)
__HFB_INTEGER(char32_t)
#undef __HFB_INTEGER

template <>
struct _Number<bool> : _Integer<unsigned char> {
  static __HFB_SMALL bool __from(float __x) { return (__float_bits(__x) & ~__kFloatSign) != 0; }
};
template <>
struct _Number<float> : _Real<float> {};
template <>
struct _Number<double> : _Real<double> {};
template <>
struct _Number<long double> : _Real<long double> {};

template <class _Tp>
using _IfNumber = typename _Number<_Tp>::_Exists;

template <class _Fp, class _Tp>
__HFB_SMALL unsigned short __encode(_Tp __x, _Rounding __rounding = __kNearest) {
  return __narrow<_Fp>(_Number<_Tp>::template __cut<_Fp>(__x), __rounding);
}

template <class _Fp, class _Tp>
__HFB_SMALL _Tp __decode(unsigned __code) {
  return _Number<_Tp>::__from(__widen<_Fp>(__code));
}

}  // namespace __floats
}  // namespace __hfb

#endif
