/* hip_bfloat16, the older type for the format of hip_bf16.h, which ROCm's libraries use. C gets only its field. */
#ifndef HIP_HIP_BFLOAT16_H
#define HIP_HIP_BFLOAT16_H

#ifndef __cplusplus
typedef struct {
  unsigned short data;
} hip_bfloat16;
#else
#include "detail/floats/arithmetic.h"

struct hip_bfloat16 {
  using _Format = __hfb::__floats::_Bfloat;
  using _Bits = unsigned short;
  enum truncate_t { truncate };

  _Bits data;

  hip_bfloat16() = default;
  __HFB_SMALL explicit hip_bfloat16(float __number) : data(__hfb::__floats::__narrow<_Format>(__number)) {}
  __HFB_SMALL explicit hip_bfloat16(float __number, truncate_t)
      : data(__hfb::__floats::__narrow<_Format>(__number, __hfb::__floats::__kTowardZero)) {}
  __HFB_SMALL hip_bfloat16& operator=(const float& __number) { return *this = hip_bfloat16(__number); }
  __HFB_SMALL operator float() const { return __hfb::__floats::__widen<_Format>(data); }

  static __HFB_SMALL hip_bfloat16 round_to_bfloat16(float __number) { return hip_bfloat16(__number); }
  static __HFB_SMALL hip_bfloat16 round_to_bfloat16(float __number, truncate_t) {
    return hip_bfloat16(__number, truncate);
  }

  __HFB_SMALL_OPERATORS(hip_bfloat16)
};

/* As in hip_runtime.h, the standard library is out of reach when clang builds SPIR-V for a Windows host. */
#if __STDC_HOSTED__ || !defined(_WIN32)
#include <cmath>
#include <iosfwd>

template <class _Char, class _Traits>
std::basic_ostream<_Char, _Traits>& operator<<(std::basic_ostream<_Char, _Traits>& __stream, const hip_bfloat16& __a) {
  return __stream << static_cast<float>(__a);
}
#endif

namespace std {
__HFB_SMALL constexpr bool isinf(hip_bfloat16 __a) { return (__a.data & 0x7fff) == 0x7f80; }
__HFB_SMALL constexpr bool isnan(hip_bfloat16 __a) { return (__a.data & 0x7fff) > 0x7f80; }
__HFB_SMALL constexpr bool iszero(hip_bfloat16 __a) { return (__a.data & 0x7fff) == 0; }
}  // namespace std
#endif

#endif
