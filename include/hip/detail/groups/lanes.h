// The cooperative groups that are part of one warp, and how groups are cut into them.
#ifndef HIP_DETAIL_GROUPS_LANES_H
#define HIP_DETAIL_GROUPS_LANES_H

#include "../warps/masks.h"
#include "blocks.h"

namespace __hfb {

__HFB_DEVICE unsigned __lane_count(_Lanes __lanes) { return static_cast<unsigned>(__builtin_popcountll(__lanes)); }

__HFB_DEVICE _Lanes __without_lowest(_Lanes __lanes, unsigned __count) {
  for (; __count > 0 && __lanes != 0; --__count) __lanes &= __lanes - 1;
  return __lanes;
}

__HFB_DEVICE _Group __group_of(_Lanes __lanes, unsigned __parts, unsigned __part) {
  return {__kCoalesced, __lane_count(__lanes), __lane_count(__lanes & __lowest_lanes(__lane())), __lanes, __parts,
          __part};
}

// The threads of a block or a tile have lanes in the order of their ranks. The last tile may be short.
__HFB_DEVICE _Group __tile_of(const _Group& __parent, unsigned __size) {
  const unsigned __part = __parent.__rank / __size, __rank = __parent.__rank % __size;
  const unsigned __rest = __parent.__size - __part * __size, __count = __rest < __size ? __rest : __size;
  const unsigned __parts = (__parent.__size + __size - 1) / __size;
  if (__parent.__kind != __kCoalesced) {
    return {__kTile, __count, __rank, __lowest_lanes(__count) << (__lane() - __rank), __parts, __part};
  }
  const _Lanes __from_first = __without_lowest(__parent.__lanes, __part * __size);
  return __group_of(__from_first & ~__without_lowest(__from_first, __size), __parts, __part);
}

__HFB_DEVICE _Group __checked_tile_of(const _Group& __parent, unsigned __size) {
  __insist(__size != 0 && (__size & (__size - 1)) == 0 && __size <= __warp_size() && __parent.__kind >= __kThreadBlock,
           "a tile's size is a power of two up to warpSize, and its parent is no larger than a block");
  return __tile_of(__parent, __size);
}

// Its masks have a bit for each rank, and not for each lane.
class _LaneGroup : public cooperative_groups::thread_group {
 public:
  using thread_group::thread_group;

  __HFB_DEVICE unsigned meta_group_rank() const { return __self.__part; }
  __HFB_DEVICE unsigned meta_group_size() const { return __self.__parts; }
  __HFB_DEVICE void sync() const { __warp_barrier(); }

  template <class _Tp>
  __HFB_DEVICE _Tp shfl(_Tp __value, int __rank) const {
    return __from_rank(__value, static_cast<unsigned>(__rank) % __self.__size);
  }
  template <class _Tp>
  __HFB_DEVICE _Tp shfl_up(_Tp __value, unsigned __delta) const {
    return __from_rank(__value, __delta > __self.__rank ? __self.__rank : __self.__rank - __delta);
  }
  template <class _Tp>
  __HFB_DEVICE _Tp shfl_down(_Tp __value, unsigned __delta) const {
    return __from_rank(__value, __delta >= __self.__size - __self.__rank ? __self.__rank : __self.__rank + __delta);
  }
  template <class _Tp>
  __HFB_DEVICE _Tp shfl_xor(_Tp __value, unsigned __mask) const {
    const unsigned __rank = __self.__rank ^ __mask;
    return __from_rank(__value, __rank < __self.__size ? __rank : __self.__rank);
  }

  __HFB_DEVICE unsigned long long ballot(int __predicate) const { return __by_rank(__ballot(__predicate != 0)); }
  __HFB_DEVICE int any(int __predicate) const { return (__ballot(__predicate != 0) & __self.__lanes) != 0; }
  __HFB_DEVICE int all(int __predicate) const { return !any(!__predicate); }

  template <class _Tp>
  __HFB_DEVICE unsigned long long match_any(_Tp __value) const {
    return __by_rank(__lanes_like(__value));
  }
  template <class _Tp>
  __HFB_DEVICE unsigned long long match_all(_Tp __value, int& __are_alike) const {
    return __by_rank(__lanes_if_alike(__self.__lanes, __value, __are_alike));
  }

 private:
  template <class _Tp>
  __HFB_DEVICE _Tp __from_rank(_Tp __value, unsigned __rank) const {
    return __shuffle(__value, __self.__kind == __kTile ? static_cast<int>(__lane() - __self.__rank + __rank)
                                                       : __builtin_ctzll(__without_lowest(__self.__lanes, __rank)));
  }

  __HFB_DEVICE unsigned long long __by_rank(_Lanes __chosen) const {
    if (__self.__kind == __kTile) return (__chosen & __self.__lanes) >> (__lane() - __self.__rank);
    unsigned long long __ranks = 0, __next = 1;
    for (_Lanes __rest = __self.__lanes; __rest != 0; __rest &= __rest - 1, __next <<= 1) {
      if (__chosen & __rest & (0 - __rest)) __ranks |= __next;
    }
    return __ranks;
  }
};

}  // namespace __hfb

namespace cooperative_groups {

class coalesced_group : public __hfb::_LaneGroup {
 public:
  using _LaneGroup::_LaneGroup;
};

class tiled_group : public __hfb::_LaneGroup {
 public:
  using _LaneGroup::_LaneGroup;
};

template <unsigned _Size, class _Parent = void>
class thread_block_tile : public tiled_group {
  static_assert(_Size != 0 && (_Size & (_Size - 1)) == 0 && _Size <= 64, "a tile's size is a power of two up to 64");
#if defined(__HIP_DEVICE_COMPILE__) && !defined(__AMDGCN__)
  static_assert(_Size <= 32, "on SPIR-V a warp has 32 lanes, so no tile can be larger");
#endif

 public:
  // Restating what the type knows lets the compiler drop the paths for coalesced groups.
  __HFB_DEVICE explicit thread_block_tile(const __hfb::_Group& __tile)
      : tiled_group({__hfb::__kTile, _Size, __tile.__rank, __tile.__lanes, __tile.__parts, __tile.__part}) {}

  template <class _Other>
  __HFB_DEVICE thread_block_tile(const thread_block_tile<_Size, _Other>& __other) : thread_block_tile(__other.__self) {}

  static __HFB_DEVICE constexpr unsigned num_threads() { return _Size; }
  static __HFB_DEVICE constexpr unsigned size() { return _Size; }
};

__HFB_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__hfb::__group_of(__activemask(), 1, 0)); }

__HFB_DEVICE thread_block_tile<1> this_thread() {
  return thread_block_tile<1>(__hfb::__tile_of(this_thread_block().__self, 1));
}

template <unsigned _Size, class _Parent>
__HFB_DEVICE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent& __parent) {
  static_assert(__is_base_of(thread_block, _Parent) || __is_base_of(tiled_group, _Parent),
                "only a block or a tile can be cut into tiles of a fixed size");
  if (_Size > 32) __hfb::__insist(_Size <= __hfb::__warp_size(), "a tile is no larger than warpSize");
  return thread_block_tile<_Size, _Parent>(__hfb::__tile_of(__parent.__self, _Size));
}

__HFB_DEVICE tiled_group tiled_partition(const thread_group& __parent, unsigned __size) {
  return tiled_group(__hfb::__checked_tile_of(__parent.__self, __size));
}
__HFB_DEVICE coalesced_group tiled_partition(const coalesced_group& __parent, unsigned __size) {
  return coalesced_group(__hfb::__checked_tile_of(__parent.__self, __size));
}

__HFB_DEVICE coalesced_group binary_partition(const __hfb::_LaneGroup& __parent, bool __predicate) {
  const __hfb::_Lanes __yes = __hfb::__ballot(__predicate);
  return coalesced_group(__hfb::__group_of((__predicate ? __yes : ~__yes) & __parent.__self.__lanes, 2, __predicate));
}

}  // namespace cooperative_groups

#endif
