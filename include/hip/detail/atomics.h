// Relaxed atomic operations. Each returns the old value, and comes in three scopes: atomicAdd covers the device,
// atomicAdd_block the block, and atomicAdd_system the host as well.
#ifndef HIP_DETAIL_ATOMICS_H
#define HIP_DETAIL_ATOMICS_H

#include "target.h"

namespace __hfb {

template <int __size>
struct _Word {
  using _Type = unsigned long long;
};
template <>
struct _Word<4> {
  using _Type = unsigned;
};
template <class _Tp>
using _BitsOf = typename _Word<sizeof(_Tp)>::_Type;

// Compares bits, not values, so that a NaN can be replaced.
template <_Scope __scope, class _Tp>
__HFB_DEVICE _Tp __compare_exchange(_Tp* __address, _Tp __expected, _Tp __value) {
  auto __seen = __builtin_bit_cast(_BitsOf<_Tp>, __expected);
  __HFB_COMPARE_EXCHANGE(__scope, reinterpret_cast<_BitsOf<_Tp>*>(__address), &__seen,
                         __builtin_bit_cast(_BitsOf<_Tp>, __value));
  return __builtin_bit_cast(_Tp, __seen);
}

template <_Scope __scope, class _Tp>
__HFB_DEVICE _Tp __exchange(_Tp* __address, _Tp __value) {
  const auto __bits = __builtin_bit_cast(_BitsOf<_Tp>, __value);
  return __builtin_bit_cast(_Tp, __HFB_ATOMIC(exchange, __scope, reinterpret_cast<_BitsOf<_Tp>*>(__address), __bits));
}

// Stores change(old), for the operations that not every device has an instruction for.
template <_Scope __scope, class _Tp, class _Change>
__HFB_DEVICE _Tp __update(_Tp* __address, _Change __change) {
  _Tp __seen = __builtin_bit_cast(
      _Tp, __hip_atomic_load(reinterpret_cast<_BitsOf<_Tp>*>(__address), __ATOMIC_RELAXED, __kSystem));
  for (;;) {
    const _Tp __old = __compare_exchange<__scope>(__address, __seen, __change(__seen));
    if (__builtin_bit_cast(_BitsOf<_Tp>, __old) == __builtin_bit_cast(_BitsOf<_Tp>, __seen)) return __old;
    __seen = __old;
  }
}

template <_Scope __scope, class _Tp>
__HFB_DEVICE _Tp __add_real(_Tp* __address, _Tp __value) {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
  return __HFB_ATOMIC(fetch_add, __scope, __address, __value);
#else
  // SPIR-V has this only as an extension, and a driver that lacks it would refuse the whole module.
  return __update<__scope>(__address, [=](_Tp __old) { return __old + __value; });
#endif
}

}  // namespace __hfb

#define __HFB_BINARY_ATOMIC(name, T, ...) \
  __HFB_DEVICE T name(T* __address, T __value) { return __VA_ARGS__; }

#define __HFB_COMMON_ATOMICS(suffix, scope, T)                                             \
  __HFB_BINARY_ATOMIC(atomicExch##suffix, T, __hfb::__exchange<scope>(__address, __value)) \
  __HFB_DEVICE T atomicCAS##suffix(T* __address, T __expected, T __value) {                \
    return __hfb::__compare_exchange<scope>(__address, __expected, __value);               \
  }

#define __HFB_INTEGER_ATOMICS(suffix, scope, T)                                                                  \
  __HFB_COMMON_ATOMICS(suffix, scope, T)                                                                         \
  __HFB_BINARY_ATOMIC(atomicAdd##suffix, T, __HFB_ATOMIC(fetch_add, scope, __address, __value))                  \
  __HFB_BINARY_ATOMIC(atomicSub##suffix, T,                                                                      \
                      atomicAdd##suffix(__address, static_cast<T>(0 - static_cast<__hfb::_BitsOf<T>>(__value)))) \
  __HFB_BINARY_ATOMIC(atomicMin##suffix, T, __HFB_ATOMIC(fetch_min, scope, __address, __value))                  \
  __HFB_BINARY_ATOMIC(atomicMax##suffix, T, __HFB_ATOMIC(fetch_max, scope, __address, __value))                  \
  __HFB_BINARY_ATOMIC(atomicAnd##suffix, T, __HFB_ATOMIC(fetch_and, scope, __address, __value))                  \
  __HFB_BINARY_ATOMIC(atomicOr##suffix, T, __HFB_ATOMIC(fetch_or, scope, __address, __value))                    \
  __HFB_BINARY_ATOMIC(atomicXor##suffix, T, __HFB_ATOMIC(fetch_xor, scope, __address, __value))

#define __HFB_UPDATE_ATOMIC(name, scope, T, result) \
  __HFB_BINARY_ATOMIC(name, T, __hfb::__update<scope>(__address, [=](T __old) { return result; }))

#define __HFB_REAL_ATOMICS(suffix, scope, T)                                               \
  __HFB_COMMON_ATOMICS(suffix, scope, T)                                                   \
  __HFB_BINARY_ATOMIC(atomicAdd##suffix, T, __hfb::__add_real<scope>(__address, __value))  \
  __HFB_BINARY_ATOMIC(atomicSub##suffix, T, __hfb::__add_real<scope>(__address, -__value)) \
  __HFB_UPDATE_ATOMIC(atomicMin##suffix, scope, T, (__value < __old ? __value : __old))    \
  __HFB_UPDATE_ATOMIC(atomicMax##suffix, scope, T, (__value > __old ? __value : __old))

#define __HFB_ATOMICS(suffix, scope)                                                          \
  __HFB_INTEGER_ATOMICS(suffix, scope, int)                                                   \
  __HFB_INTEGER_ATOMICS(suffix, scope, unsigned)                                              \
  __HFB_INTEGER_ATOMICS(suffix, scope, long)                                                  \
  __HFB_INTEGER_ATOMICS(suffix, scope, unsigned long)                                         \
  __HFB_INTEGER_ATOMICS(suffix, scope, long long)                                             \
  __HFB_INTEGER_ATOMICS(suffix, scope, unsigned long long)                                    \
  __HFB_REAL_ATOMICS(suffix, scope, float)                                                    \
  __HFB_REAL_ATOMICS(suffix, scope, double)                                                   \
  __HFB_UPDATE_ATOMIC(atomicInc##suffix, scope, unsigned, (__old >= __value ? 0 : __old + 1)) \
  __HFB_UPDATE_ATOMIC(atomicDec##suffix, scope, unsigned, (__old == 0 || __old > __value ? __value : __old - 1))

__HFB_ATOMICS(, __hfb::__kDevice)
__HFB_ATOMICS(_block, __hfb::__kBlock)
__HFB_ATOMICS(_system, __hfb::__kSystem)

#undef __HFB_ATOMICS
#undef __HFB_REAL_ATOMICS
#undef __HFB_UPDATE_ATOMIC
#undef __HFB_INTEGER_ATOMICS
#undef __HFB_COMMON_ATOMICS
#undef __HFB_BINARY_ATOMIC

#endif
