// warpSize, shuffles and votes.
#ifndef HIP_DETAIL_WARP_H
#define HIP_DETAIL_WARP_H

#include "target.h"

// One program holds code for warps of 32 and of 64, so this is not a constant and the host cannot read it. The host
// asks hipGetDeviceProperties.
struct __hfb_warpSize {
  __HFB_DEVICE operator int() const { return static_cast<int>(__hfb::__warp_size()); }
};
static constexpr __hfb_warpSize warpSize{};

namespace __hfb {

template <class _Tp>
__HFB_DEVICE _Tp __shuffle(_Tp __value, int __source) {
  static_assert(__is_trivially_copyable(_Tp), "only plain data can be shuffled");
  unsigned __words[(sizeof(_Tp) + 3) / 4] = {};
  __builtin_memcpy(__words, &__value, sizeof(_Tp));
  for (unsigned& __word : __words) __word = __read_lane(__word, static_cast<unsigned>(__source));
  __builtin_memcpy(&__value, __words, sizeof(_Tp));
  return __value;
}

}  // namespace __hfb

__HFB_DEVICE unsigned __lane_id() { return __hfb::__lane(); }

// `__width`, a power of two, cuts the warp into groups. A lane whose source is out of reach keeps its own value.
template <class _Tp>
__HFB_DEVICE _Tp __shfl(_Tp __value, int __source, int __width = warpSize) {
  const int __self = static_cast<int>(__lane_id());
  return __hfb::__shuffle(__value, (__self & -__width) + (__source & (__width - 1)));
}

template <class _Tp>
__HFB_DEVICE _Tp __shfl_up(_Tp __value, unsigned __delta, int __width = warpSize) {
  const int __self = static_cast<int>(__lane_id());
  const auto __below = static_cast<unsigned>(__self & (__width - 1));
  return __hfb::__shuffle(__value, __delta > __below ? __self : __self - static_cast<int>(__delta));
}

template <class _Tp>
__HFB_DEVICE _Tp __shfl_down(_Tp __value, unsigned __delta, int __width = warpSize) {
  const int __self = static_cast<int>(__lane_id());
  const auto __above = static_cast<unsigned>(~__self & (__width - 1));
  return __hfb::__shuffle(__value, __delta > __above ? __self : __self + static_cast<int>(__delta));
}

template <class _Tp>
__HFB_DEVICE _Tp __shfl_xor(_Tp __value, int __mask, int __width = warpSize) {
  const int __self = static_cast<int>(__lane_id());
  const int __source = __self ^ __mask;
  return __hfb::__shuffle(__value, __source > (__self | (__width - 1)) ? __self : __source);
}

__HFB_DEVICE unsigned long long __ballot(int __predicate) { return __hfb::__ballot(__predicate != 0); }
__HFB_DEVICE unsigned long long __activemask() { return __ballot(1); }
__HFB_DEVICE int __any(int __predicate) { return __ballot(__predicate) != 0; }
__HFB_DEVICE int __all(int __predicate) { return __ballot(!__predicate) == 0; }

#endif
