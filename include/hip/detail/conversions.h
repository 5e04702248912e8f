// Reinterpreting numbers, and rounding them to integers.
#ifndef HIP_DETAIL_CONVERSIONS_H
#define HIP_DETAIL_CONVERSIONS_H

#include "integers.h"
#include "target.h"

__HFB_DEVICE int __float_as_int(float __x) { return __builtin_bit_cast(int, __x); }
__HFB_DEVICE unsigned __float_as_uint(float __x) { return __builtin_bit_cast(unsigned, __x); }
__HFB_DEVICE float __int_as_float(int __x) { return __builtin_bit_cast(float, __x); }
__HFB_DEVICE float __uint_as_float(unsigned __x) { return __builtin_bit_cast(float, __x); }
__HFB_DEVICE long long __double_as_longlong(double __x) { return __builtin_bit_cast(long long, __x); }
__HFB_DEVICE double __longlong_as_double(long long __x) { return __builtin_bit_cast(double, __x); }
__HFB_DEVICE int __double2loint(double __x) { return static_cast<int>(__double_as_longlong(__x)); }
__HFB_DEVICE int __double2hiint(double __x) { return static_cast<int>(__double_as_longlong(__x) >> 32); }
__HFB_DEVICE double __hiloint2double(int __high, int __low) {
  return __builtin_bit_cast(double, __hfb::__joined(static_cast<unsigned>(__low), static_cast<unsigned>(__high)));
}

// To nearest, toward zero, up and down.
#define __HFB_ROUNDINGS(name, To, From, f)                                                \
  __HFB_DEVICE To name##_rn(From __x) { return static_cast<To>(__builtin_rint##f(__x)); } \
  __HFB_DEVICE To name##_rz(From __x) { return static_cast<To>(__x); }                    \
  __HFB_DEVICE To name##_ru(From __x) { return static_cast<To>(__builtin_ceil##f(__x)); } \
  __HFB_DEVICE To name##_rd(From __x) { return static_cast<To>(__builtin_floor##f(__x)); }

#define __HFB_CONVERSIONS(name, Integer)                                                  \
  __HFB_ROUNDINGS(__float2##name, Integer, float, f)                                      \
  __HFB_ROUNDINGS(__double2##name, Integer, double, )                                     \
  __HFB_DEVICE float __##name##2float_rn(Integer __x) { return static_cast<float>(__x); } \
  __HFB_DEVICE double __##name##2double_rn(Integer __x) { return static_cast<double>(__x); }

__HFB_CONVERSIONS(int, int)
__HFB_CONVERSIONS(uint, unsigned)
__HFB_CONVERSIONS(ll, long long)
__HFB_CONVERSIONS(ull, unsigned long long)
#undef __HFB_CONVERSIONS
#undef __HFB_ROUNDINGS

__HFB_DEVICE float __double2float_rn(double __x) { return static_cast<float>(__x); }

#endif
