// The warp calls that take a mask of lanes, and those that match or reduce values.
//
// The lanes that take part are those that reach the call together, as on AMD's runtime. A mask chooses among them, so
// lanes with different masks can make one call.
#ifndef HIP_DETAIL_WARPS_MASKS_H
#define HIP_DETAIL_WARPS_MASKS_H

#include "../warp.h"

namespace __hfb {

using _Lanes = unsigned long long;

__HFB_DEVICE _Lanes __lowest_lanes(unsigned __count) { return __count >= 64 ? ~0ull : (1ull << __count) - 1; }

// Values match if their bits do, so a NaN matches itself.
template <class _Tp>
__HFB_DEVICE _Lanes __lanes_like(_Tp __value) {
  static_assert(sizeof(_Tp) <= sizeof(unsigned long long), "only values of up to 64 bits can be matched");
  unsigned long long __bits = 0;
  __builtin_memcpy(&__bits, &__value, sizeof(_Tp));
  _Lanes __own = 0;
  for (_Lanes __rest = __ballot(true); __rest != 0;) {
    const bool __is_alike = __shuffle(__bits, __builtin_ctzll(__rest)) == __bits;
    const _Lanes __alike = __ballot(__is_alike);
    if (__is_alike) __own = __alike;
    __rest &= ~__alike;
  }
  return __own;
}

// `__members` if all of them hold one value, and otherwise 0.
template <class _Tp>
__HFB_DEVICE _Lanes __lanes_if_alike(_Lanes __members, _Tp __value, int& __are_alike) {
  __members &= __ballot(true);
  __are_alike = (__members & ~__lanes_like(__value)) == 0;
  return __are_alike ? __members : 0;
}

template <class _Tp, class _Combine>
__HFB_DEVICE _Tp __reduce(_Lanes __members, _Tp __value, _Combine __combine) {
  const _Lanes __whole = __lowest_lanes(__warp_size());
  if (__ballot((__members & __whole) == __whole) == __whole) {
    for (unsigned __step = __warp_size() / 2; __step > 0; __step /= 2) {
      __value = __combine(__value, __shuffle(__value, static_cast<int>(__lane() ^ __step)));
    }
    return __value;
  }
  _Tp __result = __value;
  bool __is_first = true;
  for (_Lanes __rest = __ballot(true); __rest != 0; __rest &= __rest - 1) {
    const int __source = __builtin_ctzll(__rest);
    const _Tp __other = __shuffle(__value, __source);
    if (!(__members >> __source & 1)) continue;
    __result = __is_first ? __other : __combine(__result, __other);
    __is_first = false;
  }
  return __result;
}

template <class _Mask>
__HFB_DEVICE _Lanes __lanes_of(_Mask __mask) {
  static_assert(sizeof(_Mask) == 8, "a mask of lanes must have 64 bits, since a warp may have 64 lanes");
  return static_cast<_Lanes>(__mask);
}

}  // namespace __hfb

// A program that brings its own sets this.
#ifndef HIP_DISABLE_WARP_SYNC_BUILTINS

template <class _Mask>
__HFB_DEVICE void __syncwarp(_Mask __mask) {
  __hfb::__lanes_of(__mask);
  __hfb::__warp_barrier();
}

#define __HFB_SHUFFLE(name, type)                                                                   \
  template <class _Mask, class _Tp>                                                                 \
  __HFB_DEVICE _Tp name##_sync(_Mask __mask, _Tp __value, type __operand, int __width = warpSize) { \
    __hfb::__lanes_of(__mask);                                                                      \
    return name(__value, __operand, __width);                                                       \
  }
__HFB_SHUFFLE(__shfl, int)
__HFB_SHUFFLE(__shfl_up, unsigned)
__HFB_SHUFFLE(__shfl_down, unsigned)
__HFB_SHUFFLE(__shfl_xor, int)
#undef __HFB_SHUFFLE

template <class _Mask>
__HFB_DEVICE unsigned long long __ballot_sync(_Mask __mask, int __predicate) {
  return __ballot(__predicate) & __hfb::__lanes_of(__mask);
}
template <class _Mask>
__HFB_DEVICE int __any_sync(_Mask __mask, int __predicate) {
  return __ballot_sync(__mask, __predicate) != 0;
}
template <class _Mask>
__HFB_DEVICE int __all_sync(_Mask __mask, int __predicate) {
  return __ballot_sync(__mask, !__predicate) == 0;
}

template <class _Tp>
__HFB_DEVICE unsigned long long __match_any(_Tp __value) {
  return __hfb::__lanes_like(__value);
}
template <class _Mask, class _Tp>
__HFB_DEVICE unsigned long long __match_any_sync(_Mask __mask, _Tp __value) {
  return __hfb::__lanes_like(__value) & __hfb::__lanes_of(__mask);
}
template <class _Tp>
__HFB_DEVICE unsigned long long __match_all(_Tp __value, int* __are_alike) {
  return __hfb::__lanes_if_alike(~0ull, __value, *__are_alike);
}
template <class _Mask, class _Tp>
__HFB_DEVICE unsigned long long __match_all_sync(_Mask __mask, _Tp __value, int* __are_alike) {
  return __hfb::__lanes_if_alike(__hfb::__lanes_of(__mask), __value, *__are_alike);
}

#define __HFB_REDUCTION(name, ...)                                                                                   \
  template <class _Mask, class _Tp>                                                                                  \
  __HFB_DEVICE _Tp name(_Mask __mask, _Tp __value) {                                                                 \
    return __hfb::__reduce(__hfb::__lanes_of(__mask), __value, [](_Tp __a, _Tp __b) -> _Tp { return __VA_ARGS__; }); \
  }
__HFB_REDUCTION(__reduce_add_sync, __a + __b)
__HFB_REDUCTION(__reduce_min_sync, __b < __a || __a != __a ? __b : __a)
__HFB_REDUCTION(__reduce_max_sync, __a < __b || __a != __a ? __b : __a)
__HFB_REDUCTION(__reduce_and_sync, __a& __b)
__HFB_REDUCTION(__reduce_or_sync, __a | __b)
__HFB_REDUCTION(__reduce_xor_sync, __a ^ __b)
#undef __HFB_REDUCTION

#endif

#endif
