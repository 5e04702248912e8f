// The __hip_cvt calls of hip_fp8.h. In a vector the first value has the lowest byte.
#ifndef HIP_DETAIL_FLOATS_FP8_CONVERSIONS_H
#define HIP_DETAIL_FLOATS_FP8_CONVERSIONS_H

#include "formats.h"

namespace __hfb {
namespace __floats {

using _E4m3 = _Format<4, 3, __kFinite>;
using _E5m2 = _Format<5, 2, __kIeee>;
using _E4m3Fnuz = _Format<4, 3, __kUnsignedZero>;
using _E5m2Fnuz = _Format<5, 2, __kUnsignedZero>;

// As with AMD's, whatever is beyond the largest number overflows, however slightly, and an infinity never saturates.
template <class _Fp, class _Tp>
__HFB_SMALL unsigned __to_fp8_as(_Tp __number, __hip_saturation_t __saturation) {
  const float __x = _Number<_Tp>::template __cut<_Fp>(__number);
  const unsigned __magnitude = __float_bits(__x) & ~__kFloatSign;
  const bool __beyond = __magnitude > __float_bits(__widen<_Fp>(_Fp::__kOverflow - 1));
  const _Rounding __outward = __float_bits(__x) == __magnitude ? __kUp : __kDown;
  const unsigned __code = __round<_Fp>(__x, !__beyond                         ? __kNearest
                                            : __saturation == __HIP_SATFINITE ? __kTowardZero
                                                                              : __outward);
  return _Fp::__kSpecials == __kIeee && __magnitude > __kFloatInfinity ? __code | 0x7f : __code;
}

template <class _Tp>
__HFB_SMALL_SHARED __hip_fp8_storage_t __to_fp8(_Tp __x, __hip_saturation_t __saturation,
                                                __hip_fp8_interpretation_t __kind) {
  return static_cast<__hip_fp8_storage_t>(__kind == __HIP_E4M3        ? __to_fp8_as<_E4m3>(__x, __saturation)
                                          : __kind == __HIP_E5M2      ? __to_fp8_as<_E5m2>(__x, __saturation)
                                          : __kind == __HIP_E4M3_FNUZ ? __to_fp8_as<_E4m3Fnuz>(__x, __saturation)
                                                                      : __to_fp8_as<_E5m2Fnuz>(__x, __saturation));
}

template <class _Tp>
__HFB_SMALL __hip_fp8x2_storage_t __to_fp8x2(HIP_vector_type<_Tp, 2> __pair, __hip_saturation_t __saturation,
                                             __hip_fp8_interpretation_t __kind) {
  return static_cast<__hip_fp8x2_storage_t>(__to_fp8(__pair.x, __saturation, __kind) |
                                            __to_fp8(__pair.y, __saturation, __kind) << 8);
}

__HFB_SMALL_SHARED float __from_fp8(unsigned __codes, int __position, __hip_fp8_interpretation_t __kind) {
  const unsigned __code = __codes >> 8 * __position & 0xff;
  return __kind == __HIP_E4M3        ? __widen<_E4m3>(__code)
         : __kind == __HIP_E5M2      ? __widen<_E5m2>(__code)
         : __kind == __HIP_E4M3_FNUZ ? __widen<_E4m3Fnuz>(__code)
                                     : __widen<_E5m2Fnuz>(__code);
}

}  // namespace __floats
}  // namespace __hfb

#define __HFB_TO_FP8(name, From, fp8, number)                                             \
  __HFB_SMALL __hip##fp8##_storage_t name##fp8(From __a, __hip_saturation_t __saturation, \
                                               __hip_fp8_interpretation_t __kind) {       \
    return __hfb::__floats::__to##fp8(number, __saturation, __kind);                      \
  }
__HFB_TO_FP8(__hip_cvt_float_to, float, _fp8, __a)
__HFB_TO_FP8(__hip_cvt_double_to, double, _fp8, __a)
__HFB_TO_FP8(__hip_cvt_halfraw_to, __half_raw, _fp8, __half2float(__a))
__HFB_TO_FP8(__hip_cvt_bfloat16raw_to, __hip_bfloat16_raw, _fp8, __bfloat162float(__a))
__HFB_TO_FP8(__hip_cvt_float2_to, float2, _fp8x2, __a)
__HFB_TO_FP8(__hip_cvt_double2_to, double2, _fp8x2, __a)
__HFB_TO_FP8(__hip_cvt_halfraw2_to, __half2_raw, _fp8x2, __half22float2(__a))
__HFB_TO_FP8(__hip_cvt_bfloat16raw2_to, __hip_bfloat162_raw, _fp8x2, __bfloat1622float2(__a))
#undef __HFB_TO_FP8

__HFB_SMALL __half_raw __hip_cvt_fp8_to_halfraw(__hip_fp8_storage_t __a, __hip_fp8_interpretation_t __kind) {
  return __float2half(__hfb::__floats::__from_fp8(__a, 0, __kind));
}
__HFB_SMALL __half2_raw __hip_cvt_fp8x2_to_halfraw2(__hip_fp8x2_storage_t __a, __hip_fp8_interpretation_t __kind) {
  return __floats2half2_rn(__hfb::__floats::__from_fp8(__a, 0, __kind), __hfb::__floats::__from_fp8(__a, 1, __kind));
}

#endif
