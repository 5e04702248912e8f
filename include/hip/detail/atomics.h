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

// Not every device has atomics of 16 bits, so this one works on the word that holds them.
template <_Scope __scope>
__HFB_DEVICE unsigned short __compare_exchange(unsigned short* __address, unsigned short __expected,
                                               unsigned short __value) {
  const unsigned __half = static_cast<unsigned>(reinterpret_cast<unsigned long long>(__address) / 2 % 2),
                 __shift = 16 * __half;
  const unsigned __flips = static_cast<unsigned>(__expected ^ __value) << __shift;
  const unsigned __word = __update<__scope>(reinterpret_cast<unsigned*>(__address - __half), [=](unsigned __old) {
    return (__old >> __shift & 0xffff) == __expected ? __old ^ __flips : __old;
  });
  return static_cast<unsigned short>(__word >> __shift);
}

// Takes AMD's instruction where the compiler would not, because it fails on fine-grained memory or flushes denormals.
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__) && __has_cpp_attribute(_Clang::__atomic__)
template <class _Tp>
__HFB_DEVICE _Tp __add_unsafely(_Tp* __address, _Tp __value) {
  [[_Clang::__atomic__(no_fine_grained_memory, no_remote_memory, ignore_denormal_mode)]] {
    return __HFB_ATOMIC(fetch_add, __kDevice, __address, __value);
  }
}
#else
template <class _Tp>
__HFB_DEVICE _Tp __add_unsafely(_Tp* __address, _Tp __value) {
  return __add_real<__kDevice>(__address, __value);
}
#if defined(__HIP_DEVICE_COMPILE__) && defined(__gfx90a__)
__HFB_DEVICE float __add_unsafely(float* __address, float __value) {
  if (__builtin_amdgcn_is_shared(__address)) return __add_real<__kDevice>(__address, __value);
  return __builtin_amdgcn_global_atomic_fadd_f32(__address, __value);
}
__HFB_DEVICE double __add_unsafely(double* __address, double __value) {
  return __builtin_amdgcn_flat_atomic_fadd_f64(__address, __value);
}
#endif
#endif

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

#define __HFB_ATOMICS(suffix, scope)                                                                  \
  __HFB_INTEGER_ATOMICS(suffix, scope, int)                                                           \
  __HFB_INTEGER_ATOMICS(suffix, scope, unsigned)                                                      \
  __HFB_INTEGER_ATOMICS(suffix, scope, long)                                                          \
  __HFB_INTEGER_ATOMICS(suffix, scope, unsigned long)                                                 \
  __HFB_INTEGER_ATOMICS(suffix, scope, long long)                                                     \
  __HFB_INTEGER_ATOMICS(suffix, scope, unsigned long long)                                            \
  __HFB_REAL_ATOMICS(suffix, scope, float)                                                            \
  __HFB_REAL_ATOMICS(suffix, scope, double)                                                           \
  __HFB_DEVICE unsigned short atomicCAS##suffix(unsigned short* __address, unsigned short __expected, \
                                                unsigned short __value) {                             \
    return __hfb::__compare_exchange<scope>(__address, __expected, __value);                          \
  }                                                                                                   \
  __HFB_UPDATE_ATOMIC(atomicInc##suffix, scope, unsigned, (__old >= __value ? 0 : __old + 1))         \
  __HFB_UPDATE_ATOMIC(atomicDec##suffix, scope, unsigned, (__old == 0 || __old > __value ? __value : __old - 1))

__HFB_ATOMICS(, __hfb::__kDevice)
__HFB_ATOMICS(_block, __hfb::__kBlock)
__HFB_ATOMICS(_system, __hfb::__kSystem)

// The safe forms work on any memory even under -munsafe-fp-atomics.
#define __HFB_SAFE_AND_UNSAFE(T)                                                     \
  __HFB_UPDATE_ATOMIC(safeAtomicAdd, __hfb::__kDevice, T, __old + __value)           \
  __HFB_BINARY_ATOMIC(safeAtomicMin, T, atomicMin(__address, __value))               \
  __HFB_BINARY_ATOMIC(safeAtomicMax, T, atomicMax(__address, __value))               \
  __HFB_BINARY_ATOMIC(unsafeAtomicAdd, T, __hfb::__add_unsafely(__address, __value)) \
  __HFB_BINARY_ATOMIC(unsafeAtomicMin, T, atomicMin(__address, __value))             \
  __HFB_BINARY_ATOMIC(unsafeAtomicMax, T, atomicMax(__address, __value))

__HFB_SAFE_AND_UNSAFE(float)
__HFB_SAFE_AND_UNSAFE(double)
__HFB_DEVICE void atomicAddNoRet(float* __address, float __value) { unsafeAtomicAdd(__address, __value); }

#undef __HFB_SAFE_AND_UNSAFE
#undef __HFB_ATOMICS
#undef __HFB_REAL_ATOMICS
#undef __HFB_UPDATE_ATOMIC
#undef __HFB_INTEGER_ATOMICS
#undef __HFB_COMMON_ATOMICS
#undef __HFB_BINARY_ATOMIC

#endif
