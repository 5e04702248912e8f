// The builtins by which AMD's sources move values between lanes, for SPIR-V. They act as on a chip with waves of 32.
#ifndef HIP_DETAIL_WARPS_AMD_LANES_H
#define HIP_DETAIL_WARPS_AMD_LANES_H

#include "../warp.h"

namespace __hfb {

constexpr int __kNoLane = -1;

// The value of `__source`, or `__otherwise` if that lane is missing or not active.
template <class _Tp>
__HFB_DEVICE _Tp __read_active_lane(_Tp __value, int __source, _Tp __otherwise) {
  const unsigned long long __active = __ballot(true);
  const bool __is_there = __source >= 0 && (__active >> __source & 1);
  const _Tp __read = __shuffle(__value, __is_there ? __source : static_cast<int>(__lane()));
  return __is_there ? __read : __otherwise;
}

// Each two bits of `__pattern` name the source of one of four lanes.
__HFB_DEVICE int __within_quad(int __self, int __pattern) {
  return (__self & ~3) + (__pattern >> (__self & 3) * 2 & 3);
}

// A row has 16 lanes.
__HFB_DEVICE int __dpp_source(int __self, int __control) {
  const int __row = __self & ~15, __column = __self & 15, __amount = __control & 15;
  if (__control < 0x100) return __within_quad(__self, __control);
  if (__control < 0x110) return __column + __amount < 16 ? __self + __amount : __kNoLane;  // row_shl
  if (__control < 0x120) return __column >= __amount ? __self - __amount : __kNoLane;      // row_shr
  if (__control < 0x130) return __row + ((__column - __amount) & 15);                      // row_ror
  if (__control == 0x130) return __self + 1;                                               // wave_shl
  if (__control == 0x134) return (__self + 1) & 31;                                        // wave_rol
  if (__control == 0x138) return __self - 1;                                               // wave_shr
  if (__control == 0x13c) return (__self - 1) & 31;                                        // wave_ror
  if (__control == 0x140) return __self ^ 15;                                              // row_mirror
  if (__control == 0x141) return __self ^ 7;                                               // row_half_mirror
  if (__control == 0x142) return __row - 1;                                                // row_bcast:15
  if (__control < 0x150) return __kNoLane;                                                 // row_bcast:31
  return __control < 0x160 ? __row + __amount : __self ^ __amount;                         // row_share, row_xmask
}

// Each four bits of the two selectors name the source of one lane of a row.
template <class _Tp>
__HFB_DEVICE _Tp __permute_row(unsigned __row, _Tp __old, _Tp __value, unsigned __low, unsigned __high,
                               bool __fills_with_zero) {
  const unsigned __column = (__lane() & 8 ? __high : __low) >> (__lane() & 7) * 4 & 15;
  return __read_active_lane(__value, static_cast<int>(__row + __column), __fills_with_zero ? _Tp() : __old);
}

}  // namespace __hfb

__HFB_DEVICE unsigned __builtin_amdgcn_wavefrontsize() { return __hfb::__warp_size(); }

__HFB_DEVICE unsigned __builtin_amdgcn_mbcnt_lo(unsigned __mask, unsigned __base) {
  return __base + static_cast<unsigned>(__builtin_popcount(__mask & ((1u << __hfb::__lane()) - 1)));
}
__HFB_DEVICE unsigned __builtin_amdgcn_mbcnt_hi(unsigned, unsigned __base) { return __base; }

__HFB_DEVICE unsigned long long __builtin_amdgcn_ballot_w64(bool __predicate) { return __hfb::__ballot(__predicate); }
__HFB_DEVICE unsigned __builtin_amdgcn_ballot_w32(bool __predicate) {
  return static_cast<unsigned>(__hfb::__ballot(__predicate));
}
__HFB_DEVICE unsigned long long __builtin_amdgcn_read_exec() { return __activemask(); }
__HFB_DEVICE unsigned __builtin_amdgcn_read_exec_lo() { return __builtin_amdgcn_ballot_w32(true); }
__HFB_DEVICE unsigned __builtin_amdgcn_read_exec_hi() { return 0; }

__HFB_DEVICE int __builtin_amdgcn_readlane(int __value, int __source) {
  return __hfb::__shuffle(__value, __source & 31);
}
__HFB_DEVICE int __builtin_amdgcn_readfirstlane(int __value) {
  return __hfb::__shuffle(__value, __builtin_ctzll(__activemask()));
}

// An address is four times a lane's number.
__HFB_DEVICE int __builtin_amdgcn_ds_bpermute(int __address, int __value) {
  return __hfb::__read_active_lane(__value, __address >> 2 & 31, 0);
}

// Each lane finds those that write to it, one bit of the address at a time. The highest of them wins.
__HFB_DEVICE int __builtin_amdgcn_ds_permute(int __address, int __value) {
  unsigned __writers = __builtin_amdgcn_read_exec_lo();
  for (unsigned __bit = 0; __bit < 5; ++__bit) {
    const unsigned __with_bit = __builtin_amdgcn_ballot_w32(__address >> (__bit + 2) & 1);
    __writers &= __hfb::__lane() >> __bit & 1 ? __with_bit : ~__with_bit;
  }
  return __hfb::__read_active_lane(__value, __writers ? 31 - __builtin_clz(__writers) : __hfb::__kNoLane, 0);
}

__HFB_DEVICE int __builtin_amdgcn_ds_swizzle(int __value, int __pattern)
    __attribute__((__diagnose_if__(__pattern >= 0xc000, "SPIR-V has no rotating or FFT swizzle", "error"))) {
  const int __self = static_cast<int>(__hfb::__lane());
  const int __masked = ((__self & __pattern) | __pattern >> 5) ^ __pattern >> 10;
  return __hfb::__read_active_lane(__value,
                                   __pattern & 0x8000 ? __hfb::__within_quad(__self, __pattern) : __masked & 31, 0);
}

// A bank is four lanes of each row. A lane that either mask leaves out keeps `__old`.
template <class _Old, class _Tp>
__HFB_DEVICE _Tp __builtin_amdgcn_update_dpp(_Old __old, _Tp __value, int __control, int __rows, int __banks,
                                             bool __fills_with_zero) {
  const int __self = static_cast<int>(__hfb::__lane());
  const _Tp __kept = static_cast<_Tp>(__old);
  const _Tp __moved =
      __hfb::__read_active_lane(__value, __hfb::__dpp_source(__self, __control), __fills_with_zero ? _Tp() : __kept);
  return (__rows >> __self / 16 & __banks >> __self / 4 % 4 & 1) ? __moved : __kept;
}

template <class _Tp>
__HFB_DEVICE _Tp __builtin_amdgcn_mov_dpp(_Tp __value, int __control, int __rows, int __banks, bool __fills_with_zero) {
  return __builtin_amdgcn_update_dpp(__value, __value, __control, __rows, __banks, __fills_with_zero);
}

// SPIR-V cannot read a lane that is not active, so the flag that allows it changes nothing.
__HFB_DEVICE unsigned __builtin_amdgcn_permlane16(unsigned __old, unsigned __value, unsigned __low, unsigned __high,
                                                  bool, bool __fills_with_zero) {
  return __hfb::__permute_row(__hfb::__lane() & 16, __old, __value, __low, __high, __fills_with_zero);
}
__HFB_DEVICE unsigned __builtin_amdgcn_permlanex16(unsigned __old, unsigned __value, unsigned __low, unsigned __high,
                                                   bool, bool __fills_with_zero) {
  return __hfb::__permute_row(~__hfb::__lane() & 16, __old, __value, __low, __high, __fills_with_zero);
}

#endif
