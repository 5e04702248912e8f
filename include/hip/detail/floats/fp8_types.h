// The types of hip_fp8.h. Their constructors saturate.
#ifndef HIP_DETAIL_FLOATS_FP8_TYPES_H
#define HIP_DETAIL_FLOATS_FP8_TYPES_H

#include "fp8_conversions.h"

namespace __hfb {
namespace __floats {

template <__hip_fp8_interpretation_t __kind>
struct _Fp8Facts {
  static constexpr __hip_saturation_t __default_saturation = __HIP_SATFINITE;
  static constexpr __hip_fp8_interpretation_t __default_interpret = __kind;
  static constexpr unsigned __we = __kind == __HIP_E4M3 || __kind == __HIP_E4M3_FNUZ ? 4 : 5;
  static constexpr unsigned __wm = 7 - __we;
};

template <__hip_fp8_interpretation_t __kind>
struct _Fp8 : _Fp8Facts<__kind> {
  __hip_fp8_storage_t __x;

  _Fp8() = default;
  __HFB_SMALL _Fp8(__half __number) : _Fp8(__half2float(__number)) {}
  __HFB_SMALL _Fp8(__hip_bfloat16 __number) : _Fp8(__bfloat162float(__number)) {}
  __HFB_SMALL operator __half() const { return __float2half(__from_fp8(__x, 0, __kind)); }
  __HFB_SMALL operator __hip_bfloat16() const { return __float2bfloat16(__from_fp8(__x, 0, __kind)); }

#define __HFB_FROM(T) \
  __HFB_SMALL _Fp8(T __number) : __x(__to_fp8(__number, __HIP_SATFINITE, __kind)) {}
#define __HFB_TO(T) \
  __HFB_SMALL operator T() const { return _Number<T>::__from(__from_fp8(__x, 0, __kind)); }
  __HFB_EACH_INTEGER(__HFB_FROM)
  __HFB_FROM(float)
  __HFB_FROM(double)
  __HFB_EACH_INTEGER(__HFB_TO)
  __HFB_TO(bool)
  __HFB_TO(float)
  __HFB_TO(double)
#undef __HFB_TO
#undef __HFB_FROM
};

template <__hip_fp8_interpretation_t __kind>
struct _Fp8x2 : _Fp8Facts<__kind> {
  __hip_fp8x2_storage_t __x;

  _Fp8x2() = default;
  __HFB_SMALL _Fp8x2(float2 __pair) : __x(__to_fp8x2(__pair, __HIP_SATFINITE, __kind)) {}
  __HFB_SMALL _Fp8x2(double2 __pair) : __x(__to_fp8x2(__pair, __HIP_SATFINITE, __kind)) {}
  __HFB_SMALL _Fp8x2(__half2 __pair) : _Fp8x2(__half22float2(__pair)) {}
  __HFB_SMALL _Fp8x2(__hip_bfloat162 __pair) : _Fp8x2(__bfloat1622float2(__pair)) {}
  __HFB_SMALL operator __half2() const { return __hip_cvt_fp8x2_to_halfraw2(__x, __kind); }
  __HFB_SMALL operator float2() const { return {__from_fp8(__x, 0, __kind), __from_fp8(__x, 1, __kind)}; }
};

template <__hip_fp8_interpretation_t __kind>
struct _Fp8x4 : _Fp8Facts<__kind> {
  __hip_fp8x4_storage_t __x;

  _Fp8x4() = default;
  __HFB_SMALL _Fp8x4(float4 __a) : __x(__packed(float2(__a.x, __a.y), float2(__a.z, __a.w))) {}
  __HFB_SMALL _Fp8x4(double4 __a) : __x(__packed(double2(__a.x, __a.y), double2(__a.z, __a.w))) {}
  __HFB_SMALL _Fp8x4(__half2 __first, __half2 __second) : __x(__packed(__first, __second)) {}
  __HFB_SMALL _Fp8x4(__hip_bfloat162 __first, __hip_bfloat162 __second) : __x(__packed(__first, __second)) {}
  __HFB_SMALL operator float4() const {
    return {__from_fp8(__x, 0, __kind), __from_fp8(__x, 1, __kind), __from_fp8(__x, 2, __kind),
            __from_fp8(__x, 3, __kind)};
  }

 private:
  static __HFB_SMALL unsigned __packed(_Fp8x2<__kind> __first, _Fp8x2<__kind> __second) {
    return __first.__x | unsigned{__second.__x} << 16;
  }
};

}  // namespace __floats
}  // namespace __hfb

// These are classes and not aliases, since their names are part of the symbols of libraries.
#define __HFB_FP8_TYPE(name, Base, kind)      \
  struct name : __hfb::__floats::Base<kind> { \
    name() = default;                         \
    using __hfb::__floats::Base<kind>::Base;  \
  };
#define __HFB_FP8_TYPES(suffix, kind)               \
  __HFB_FP8_TYPE(__hip_fp8##suffix, _Fp8, kind)     \
  __HFB_FP8_TYPE(__hip_fp8x2##suffix, _Fp8x2, kind) \
  __HFB_FP8_TYPE(__hip_fp8x4##suffix, _Fp8x4, kind)
__HFB_FP8_TYPES(_e4m3, __HIP_E4M3)
__HFB_FP8_TYPES(_e5m2, __HIP_E5M2)
__HFB_FP8_TYPES(_e4m3_fnuz, __HIP_E4M3_FNUZ)
__HFB_FP8_TYPES(_e5m2_fnuz, __HIP_E5M2_FNUZ)
#undef __HFB_FP8_TYPES
#undef __HFB_FP8_TYPE

#endif
