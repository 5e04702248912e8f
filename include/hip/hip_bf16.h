/* __hip_bfloat16, the upper half of a float, and its pair __hip_bfloat162. C gets only the raw types. */
#ifndef HIP_HIP_BF16_H
#define HIP_HIP_BF16_H

typedef struct {
  unsigned short x;
} __hip_bfloat16_raw;

typedef struct __attribute__((__aligned__(4))) {
  unsigned short x, y;
} __hip_bfloat162_raw;

#ifdef __cplusplus
#include "detail/floats/arithmetic.h"

/* The compiler's own type, which SPIR-V lacks. */
#if defined(__HIP__) && __clang_major__ >= 17 && !defined(__SPIRV__)
#define __HFB_BUILTIN_BF16
typedef __bf16 __bf16_2 __attribute__((__ext_vector_type__(2)));
#endif

struct __hip_bfloat16 {
  using _Format = __hfb::__floats::_Bfloat;
  using _Bits = unsigned short;

  __hip_bfloat16() = default;

  __HFB_SMALL constexpr __hip_bfloat16(const __hip_bfloat16_raw& __raw) : __x(__raw.x) {}
  __HFB_SMALL operator __hip_bfloat16_raw() const { return {__x}; }
  __HFB_SMALL operator __hip_bfloat16_raw() const volatile { return {__x}; }
  __HFB_SMALL __hip_bfloat16& operator=(const __hip_bfloat16_raw& __raw) { return __x = __raw.x, *this; }
  __HFB_SMALL volatile __hip_bfloat16& operator=(const __hip_bfloat16_raw& __raw) volatile {
    return __x = __raw.x, *this;
  }
  __HFB_SMALL volatile __hip_bfloat16& operator=(const volatile __hip_bfloat16_raw& __raw) volatile {
    return __x = __raw.x, *this;
  }

#define __HFB_FROM(T)                                                                           \
  __HFB_SMALL __hip_bfloat16(T __number) : __x(__hfb::__floats::__encode<_Format>(__number)) {} \
  __HFB_SMALL __hip_bfloat16& operator=(T __number) { return *this = __hip_bfloat16(__number); }
#define __HFB_TO(T) \
  __HFB_SMALL operator T() const { return __hfb::__floats::__decode<_Format, T>(__x); }
  __HFB_EACH_INTEGER(__HFB_FROM)
  __HFB_FROM(float)
  __HFB_FROM(double)
  __HFB_EACH_INTEGER(__HFB_TO)
  __HFB_TO(float)
#undef __HFB_TO
#undef __HFB_FROM
  __HFB_SMALL constexpr operator bool() const { return (__x & ~_Format::__kSign) != 0; }

#ifdef __HFB_BUILTIN_BF16
  __HFB_SMALL __hip_bfloat16(__bf16 __number) : __x(__builtin_bit_cast(_Bits, __number)) {}
  __HFB_SMALL operator __bf16() const { return __builtin_bit_cast(__bf16, __x); }
#endif

  __HFB_SMALL_OPERATORS(__hip_bfloat16)

 protected:
  _Bits __x;
};

struct alignas(4) __hip_bfloat162 {
  using _Format = __hfb::__floats::_Bfloat;
  using _Bits = unsigned;

  __hip_bfloat16 x, y;

  __hip_bfloat162() = default;
  __HFB_SMALL constexpr __hip_bfloat162(const __hip_bfloat16& __low, const __hip_bfloat16& __high)
      : x(__low), y(__high) {}
  __HFB_SMALL constexpr __hip_bfloat162(const __hip_bfloat162_raw& __raw)
      : x(__hip_bfloat16_raw{__raw.x}), y(__hip_bfloat16_raw{__raw.y}) {}
  __HFB_SMALL operator __hip_bfloat162_raw() const { return __builtin_bit_cast(__hip_bfloat162_raw, *this); }
  __HFB_SMALL operator float2() const { return {x, y}; }

#ifdef __HFB_BUILTIN_BF16
  __HFB_SMALL __hip_bfloat162(__bf16_2 __vector) : __hip_bfloat162(__builtin_bit_cast(__hip_bfloat162, __vector)) {}
  __HFB_SMALL operator __bf16_2() const { return __builtin_bit_cast(__bf16_2, *this); }
#endif

  __HFB_SMALL_OPERATORS(__hip_bfloat162)
};

#define __HFB_ONE __hip_bfloat16
#define __HFB_TWO __hip_bfloat162
#define __HFB_NAME(before, after) before##bfloat16##after
#define __HFB_OF_HALF __HFB_OPTIONAL
#define __HFB_OF_BF
#include "detail/floats/functions.h"

__HFB_SMALL __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 __a) { return {__a, __a}; }

#define HIPRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define HIPRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define HIPRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define HIPRT_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define HIPRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define HIPRT_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define HIPRT_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif

#endif
