// Relaxed atomic operations. Each returns the old value, and comes in three scopes: atomicAdd covers the device,
// atomicAdd_block the block, and atomicAdd_system the host as well.
#ifndef HIP_DETAIL_ATOMICS_H
#define HIP_DETAIL_ATOMICS_H

#include "target.h"

namespace __hfb {

template <int size>
struct Word {
  using Type = unsigned long long;
};
template <>
struct Word<4> {
  using Type = unsigned;
};
template <class T>
using BitsOf = typename Word<sizeof(T)>::Type;

// Compares bits, not values, so that a NaN can be replaced.
template <Scope scope, class T>
__HFB_DEVICE T compare_exchange(T* address, T expected, T value) {
  auto seen = __builtin_bit_cast(BitsOf<T>, expected);
  __HFB_COMPARE_EXCHANGE(scope, reinterpret_cast<BitsOf<T>*>(address), &seen, __builtin_bit_cast(BitsOf<T>, value));
  return __builtin_bit_cast(T, seen);
}

template <Scope scope, class T>
__HFB_DEVICE T exchange(T* address, T value) {
  const auto bits = __builtin_bit_cast(BitsOf<T>, value);
  return __builtin_bit_cast(T, __HFB_ATOMIC(exchange, scope, reinterpret_cast<BitsOf<T>*>(address), bits));
}

// Stores change(old), for the operations that not every device has an instruction for.
template <Scope scope, class T, class Change>
__HFB_DEVICE T update(T* address, Change change) {
  T seen = __builtin_bit_cast(T, __hip_atomic_load(reinterpret_cast<BitsOf<T>*>(address), __ATOMIC_RELAXED, kSystem));
  for (;;) {
    const T old = compare_exchange<scope>(address, seen, change(seen));
    if (__builtin_bit_cast(BitsOf<T>, old) == __builtin_bit_cast(BitsOf<T>, seen)) return old;
    seen = old;
  }
}

template <Scope scope, class T>
__HFB_DEVICE T add_real(T* address, T value) {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
  return __HFB_ATOMIC(fetch_add, scope, address, value);
#else
  // SPIR-V has this only as an extension, and a driver that lacks it would refuse the whole module.
  return update<scope>(address, [=](T old) { return old + value; });
#endif
}

}  // namespace __hfb

#define __HFB_BINARY_ATOMIC(name, T, ...) \
  __HFB_DEVICE T name(T* address, T value) { return __VA_ARGS__; }

#define __HFB_COMMON_ATOMICS(suffix, scope, T)                                       \
  __HFB_BINARY_ATOMIC(atomicExch##suffix, T, __hfb::exchange<scope>(address, value)) \
  __HFB_DEVICE T atomicCAS##suffix(T* address, T expected, T value) {                \
    return __hfb::compare_exchange<scope>(address, expected, value);                 \
  }

#define __HFB_INTEGER_ATOMICS(suffix, scope, T)                                                             \
  __HFB_COMMON_ATOMICS(suffix, scope, T)                                                                    \
  __HFB_BINARY_ATOMIC(atomicAdd##suffix, T, __HFB_ATOMIC(fetch_add, scope, address, value))                 \
  __HFB_BINARY_ATOMIC(atomicSub##suffix, T,                                                                 \
                      atomicAdd##suffix(address, static_cast<T>(0 - static_cast<__hfb::BitsOf<T>>(value)))) \
  __HFB_BINARY_ATOMIC(atomicMin##suffix, T, __HFB_ATOMIC(fetch_min, scope, address, value))                 \
  __HFB_BINARY_ATOMIC(atomicMax##suffix, T, __HFB_ATOMIC(fetch_max, scope, address, value))                 \
  __HFB_BINARY_ATOMIC(atomicAnd##suffix, T, __HFB_ATOMIC(fetch_and, scope, address, value))                 \
  __HFB_BINARY_ATOMIC(atomicOr##suffix, T, __HFB_ATOMIC(fetch_or, scope, address, value))                   \
  __HFB_BINARY_ATOMIC(atomicXor##suffix, T, __HFB_ATOMIC(fetch_xor, scope, address, value))

#define __HFB_UPDATE_ATOMIC(name, scope, T, result) \
  __HFB_BINARY_ATOMIC(name, T, __hfb::update<scope>(address, [=](T old) { return result; }))

#define __HFB_REAL_ATOMICS(suffix, scope, T)                                         \
  __HFB_COMMON_ATOMICS(suffix, scope, T)                                             \
  __HFB_BINARY_ATOMIC(atomicAdd##suffix, T, __hfb::add_real<scope>(address, value))  \
  __HFB_BINARY_ATOMIC(atomicSub##suffix, T, __hfb::add_real<scope>(address, -value)) \
  __HFB_UPDATE_ATOMIC(atomicMin##suffix, scope, T, (value < old ? value : old))      \
  __HFB_UPDATE_ATOMIC(atomicMax##suffix, scope, T, (value > old ? value : old))

#define __HFB_ATOMICS(suffix, scope)                                                    \
  __HFB_INTEGER_ATOMICS(suffix, scope, int)                                             \
  __HFB_INTEGER_ATOMICS(suffix, scope, unsigned)                                        \
  __HFB_INTEGER_ATOMICS(suffix, scope, long)                                            \
  __HFB_INTEGER_ATOMICS(suffix, scope, unsigned long)                                   \
  __HFB_INTEGER_ATOMICS(suffix, scope, long long)                                       \
  __HFB_INTEGER_ATOMICS(suffix, scope, unsigned long long)                              \
  __HFB_REAL_ATOMICS(suffix, scope, float)                                              \
  __HFB_REAL_ATOMICS(suffix, scope, double)                                             \
  __HFB_UPDATE_ATOMIC(atomicInc##suffix, scope, unsigned, (old >= value ? 0 : old + 1)) \
  __HFB_UPDATE_ATOMIC(atomicDec##suffix, scope, unsigned, (old == 0 || old > value ? value : old - 1))

__HFB_ATOMICS(, __hfb::kDevice)
__HFB_ATOMICS(_block, __hfb::kBlock)
__HFB_ATOMICS(_system, __hfb::kSystem)

#undef __HFB_ATOMICS
#undef __HFB_REAL_ATOMICS
#undef __HFB_UPDATE_ATOMIC
#undef __HFB_INTEGER_ATOMICS
#undef __HFB_COMMON_ATOMICS
#undef __HFB_BINARY_ATOMIC

#endif
