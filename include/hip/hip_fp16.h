/* __half, IEEE 754's float of 16 bits, and its pair __half2. C gets only the raw types. */
#ifndef HIP_HIP_FP16_H
#define HIP_HIP_FP16_H

#ifdef __cplusplus
#include "detail/floats/arithmetic.h"
#endif

/* As with AMD's, braces give a raw half its value in HIP, and its bits elsewhere. */
#ifdef __HIP__
struct __half_raw {
  union {
    _Float16 data;
    unsigned short x;
  };
};

struct __half2_raw {
  __extension__ union {
    struct {
      __half_raw x, y;
    };
    _Float16_2 data;
  };
};
#else
typedef struct __half_raw {
  unsigned short x;
} __half_raw;

typedef struct __attribute__((__aligned__(4))) __half2_raw {
  unsigned short x, y;
} __half2_raw;
#endif

#ifdef __cplusplus
#ifdef __HIP__
template <>
struct __hfb::__floats::_Number<_Float16> {
  using _Exists = int;

  template <class _Fp>
  static __HFB_SMALL float __cut(_Float16 __x) {
    return __widen<_Half>(__builtin_bit_cast(unsigned short, __x));
  }
  static __HFB_SMALL _Float16 __from(float __x) { return __builtin_bit_cast(_Float16, __narrow<_Half>(__x)); }
};
#endif

struct __half {
  using _Format = __hfb::__floats::_Half;
  using _Bits = unsigned short;

  __half() = default;

#ifdef __HIP__
  __HFB_SMALL constexpr __half(const __half_raw& __raw) : __x(__builtin_bit_cast(_Bits, __raw.data)) {}
#else
  __HFB_SMALL constexpr __half(const __half_raw& __raw) : __x(__raw.x) {}
#endif
  __HFB_SMALL operator __half_raw() const { return __builtin_bit_cast(__half_raw, __x); }
  __HFB_SMALL operator __half_raw() const volatile { return __builtin_bit_cast(__half_raw, _Bits{__x}); }
  __HFB_SMALL __half& operator=(const __half_raw& __raw) { return __x = __raw.x, *this; }
  __HFB_SMALL volatile __half& operator=(const __half_raw& __raw) volatile { return __x = __raw.x, *this; }
  __HFB_SMALL volatile __half& operator=(const volatile __half_raw& __raw) volatile { return __x = __raw.x, *this; }

#ifndef __HIP_NO_HALF_CONVERSIONS__
  template <class _Tp, __hfb::__floats::_IfNumber<_Tp> = 0>
  __HFB_SMALL __half(_Tp __number) : __x(__hfb::__floats::__encode<_Format>(__number)) {}

  template <class _Tp, __hfb::__floats::_IfNumber<_Tp> = 0>
  __HFB_SMALL __half& operator=(_Tp __number) {
    return *this = __half(__number);
  }

  template <class _Tp, __hfb::__floats::_IfNumber<_Tp> = 0>
  __HFB_SMALL operator _Tp() const {
    return __hfb::__floats::__decode<_Format, _Tp>(__x);
  }
#endif

#ifndef __HIP_NO_HALF_OPERATORS__
  __HFB_SMALL_OPERATORS(__half)
#endif

 protected:
  _Bits __x;
};

struct alignas(4) __half2 {
  using _Format = __hfb::__floats::_Half;
  using _Bits = unsigned;

#ifdef __HIP__
  /* The first member decides the type that the compiler emits, which for SPIR-V should not be made of halves. */
  __extension__ union {
    _Bits __word;
    struct {
      __half x, y;
    };
    _Float16_2 data;
  };

  __HFB_SMALL __half2(_Float16_2 __vector) : data(__vector) {}
  __HFB_SMALL operator _Float16_2() const { return data; }
#else
  __half x, y;
#endif

  __half2() = default;
  __HFB_SMALL constexpr __half2(const __half& __low, const __half& __high) : x(__low), y(__high) {}
  __HFB_SMALL __half2(const __half2_raw& __raw) : __half2(__builtin_bit_cast(__half2, __raw)) {}
  __HFB_SMALL operator __half2_raw() const { return __builtin_bit_cast(__half2_raw, *this); }

#ifndef __HIP_NO_HALF_OPERATORS__
  __HFB_SMALL_OPERATORS(__half2)
#endif
};

#ifndef HIP_NO_HALF
using half = __half;
using half2 = __half2;
#endif

#define __HFB_ONE __half
#define __HFB_TWO __half2
#define __HFB_NAME(before, after) before##half##after
#define __HFB_OF_HALF
#define __HFB_OF_BF __HFB_OPTIONAL
#include "detail/floats/functions.h"

__HFB_SMALL __half2 __half2half2(__half __a) { return {__a, __a}; }

__HFB_SMALL float amd_mixed_dot(__half2 __a, __half2 __b, float __c, bool __saturate) {
  const float __dot = __low2float(__a) * __low2float(__b) + (__high2float(__a) * __high2float(__b) + __c);
  return __saturate ? __builtin_fminf(__builtin_fmaxf(__dot, 0), 1) : __dot;
}

#define HIPRT_ZERO_FP16 __ushort_as_half(0x0000)
#define HIPRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define HIPRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define HIPRT_ONE_FP16 __ushort_as_half(0x3c00)
#define HIPRT_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define HIPRT_INF_FP16 __ushort_as_half(0x7c00)
#define HIPRT_NAN_FP16 __ushort_as_half(0x7fff)
#endif

#endif
