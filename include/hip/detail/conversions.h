// Reinterpreting numbers, and rounding them to integers.
#ifndef HIP_DETAIL_CONVERSIONS_H
#define HIP_DETAIL_CONVERSIONS_H

#include "integers.h"
#include "target.h"

__HFB_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__HFB_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__HFB_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__HFB_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__HFB_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__HFB_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__HFB_DEVICE int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
__HFB_DEVICE int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
__HFB_DEVICE double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double, __hfb::joined(static_cast<unsigned>(low), static_cast<unsigned>(high)));
}

// To nearest, toward zero, up and down.
#define __HFB_ROUNDINGS(name, To, From, f)                                            \
  __HFB_DEVICE To name##_rn(From x) { return static_cast<To>(__builtin_rint##f(x)); } \
  __HFB_DEVICE To name##_rz(From x) { return static_cast<To>(x); }                    \
  __HFB_DEVICE To name##_ru(From x) { return static_cast<To>(__builtin_ceil##f(x)); } \
  __HFB_DEVICE To name##_rd(From x) { return static_cast<To>(__builtin_floor##f(x)); }

#define __HFB_CONVERSIONS(name, Integer)                                              \
  __HFB_ROUNDINGS(__float2##name, Integer, float, f)                                  \
  __HFB_ROUNDINGS(__double2##name, Integer, double, )                                 \
  __HFB_DEVICE float __##name##2float_rn(Integer x) { return static_cast<float>(x); } \
  __HFB_DEVICE double __##name##2double_rn(Integer x) { return static_cast<double>(x); }

__HFB_CONVERSIONS(int, int)
__HFB_CONVERSIONS(uint, unsigned)
__HFB_CONVERSIONS(ll, long long)
__HFB_CONVERSIONS(ull, unsigned long long)
#undef __HFB_CONVERSIONS
#undef __HFB_ROUNDINGS

__HFB_DEVICE float __double2float_rn(double x) { return static_cast<float>(x); }

#endif
