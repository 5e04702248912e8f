// warpSize, shuffles and votes.
#ifndef HIP_DETAIL_WARP_H
#define HIP_DETAIL_WARP_H

#include "target.h"

// One program holds code for warps of 32 and of 64, so this is not a constant and the host cannot read it. The host
// asks hipGetDeviceProperties.
struct __hfb_warpSize {
  __HFB_DEVICE operator int() const { return static_cast<int>(__hfb::warp_size()); }
};
static constexpr __hfb_warpSize warpSize{};

namespace __hfb {

template <class T>
__HFB_DEVICE T shuffle(T value, int source) {
  static_assert(__is_trivially_copyable(T), "only plain data can be shuffled");
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (unsigned& word : words) word = read_lane(word, static_cast<unsigned>(source));
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

}  // namespace __hfb

__HFB_DEVICE unsigned __lane_id() { return __hfb::lane(); }

// `width`, a power of two, cuts the warp into groups. A lane whose source is out of reach keeps its own value.
template <class T>
__HFB_DEVICE T __shfl(T value, int source, int width = warpSize) {
  const int self = static_cast<int>(__lane_id());
  return __hfb::shuffle(value, (self & -width) + (source & (width - 1)));
}

template <class T>
__HFB_DEVICE T __shfl_up(T value, unsigned delta, int width = warpSize) {
  const int self = static_cast<int>(__lane_id());
  const auto below = static_cast<unsigned>(self & (width - 1));
  return __hfb::shuffle(value, delta > below ? self : self - static_cast<int>(delta));
}

template <class T>
__HFB_DEVICE T __shfl_down(T value, unsigned delta, int width = warpSize) {
  const int self = static_cast<int>(__lane_id());
  const auto above = static_cast<unsigned>(~self & (width - 1));
  return __hfb::shuffle(value, delta > above ? self : self + static_cast<int>(delta));
}

template <class T>
__HFB_DEVICE T __shfl_xor(T value, int mask, int width = warpSize) {
  const int self = static_cast<int>(__lane_id());
  const int source = self ^ mask;
  return __hfb::shuffle(value, source > (self | (width - 1)) ? self : source);
}

__HFB_DEVICE unsigned long long __ballot(int predicate) { return __hfb::ballot(predicate != 0); }
__HFB_DEVICE unsigned long long __activemask() { return __ballot(1); }
__HFB_DEVICE int __any(int predicate) { return __ballot(predicate) != 0; }
__HFB_DEVICE int __all(int predicate) { return __ballot(!predicate) == 0; }

#endif
