// The type that any cooperative group converts to, and the groups that are whole blocks.
#ifndef HIP_DETAIL_GROUPS_BLOCKS_H
#define HIP_DETAIL_GROUPS_BLOCKS_H

#include "grid_barrier.h"

namespace __hfb {

// The numbers are those that AMD's cg_type gives.
enum _GroupKind { __kGrids = 1, __kGrid, __kThreadBlock, __kTile, __kCoalesced };

struct _Group {
  _GroupKind __kind;
  unsigned __size, __rank;
  unsigned long long __lanes;  // for a part of a warp
  unsigned __parts, __part;    // how many its parent was cut into, and which this is
};

}  // namespace __hfb

namespace cooperative_groups {

class thread_group {
 public:
  __HFB_DEVICE explicit thread_group(const __hfb::_Group& __group) : __self(__group) {}

  __HFB_DEVICE unsigned num_threads() const { return __self.__size; }
  __HFB_DEVICE unsigned size() const { return __self.__size; }
  __HFB_DEVICE unsigned thread_rank() const { return __self.__rank; }
  __HFB_DEVICE unsigned cg_type() const { return __self.__kind; }

  __HFB_DEVICE bool is_valid() const {
    if (__self.__kind == __hfb::__kGrids) return __hfb::__has_multi_grid_barrier();
    return __self.__kind != __hfb::__kGrid || __hfb::__has_grid_barrier();
  }

  __HFB_DEVICE void sync() const {
    if (__self.__kind == __hfb::__kGrids) return __hfb::__multi_grid_barrier();
    if (__self.__kind == __hfb::__kGrid) return __hfb::__grid_barrier();
    __self.__kind == __hfb::__kThreadBlock ? __hfb::__barrier() : __hfb::__warp_barrier();
  }

  __hfb::_Group __self;
};

// Each has a `sync` of its own, so that a kernel brings in only the barrier that it uses even without optimisation.

class multi_grid_group : public thread_group {
 public:
  using thread_group::thread_group;

  __HFB_DEVICE unsigned num_grids() const { return __hfb::__grid_count(); }
  __HFB_DEVICE unsigned grid_rank() const { return __hfb::__rank_of_grid(); }
  __HFB_DEVICE void sync() const { __hfb::__multi_grid_barrier(); }
};

class grid_group : public thread_group {
 public:
  using thread_group::thread_group;

  __HFB_DEVICE dim3 group_dim() const { return gridDim; }
  __HFB_DEVICE void sync() const { __hfb::__grid_barrier(); }
};

class thread_block : public thread_group {
 public:
  using thread_group::thread_group;

  static __HFB_DEVICE dim3 group_index() { return blockIdx; }
  static __HFB_DEVICE dim3 thread_index() { return threadIdx; }
  static __HFB_DEVICE dim3 group_dim() { return blockDim; }
  static __HFB_DEVICE unsigned num_threads() { return __hfb::__count_of(blockDim); }
  static __HFB_DEVICE unsigned size() { return num_threads(); }
  static __HFB_DEVICE unsigned thread_rank() { return __hfb::__rank_of(threadIdx, blockDim); }
  static __HFB_DEVICE bool is_valid() { return true; }
  static __HFB_DEVICE void sync() { __hfb::__barrier(); }
};

__HFB_DEVICE multi_grid_group this_multi_grid() {
  return multi_grid_group({__hfb::__kGrids, __hfb::__threads_in_all_grids(), __hfb::__rank_in_all_grids(), 0, 1, 0});
}
__HFB_DEVICE grid_group this_grid() {
  return grid_group({__hfb::__kGrid, __hfb::__threads_in_grid(), __hfb::__rank_in_grid(), 0, 1, 0});
}
__HFB_DEVICE thread_block this_thread_block() {
  return thread_block({__hfb::__kThreadBlock, thread_block::size(), thread_block::thread_rank(), 0, 1, 0});
}

template <class _Gp>
__HFB_DEVICE unsigned group_size(const _Gp& __group) {
  return __group.num_threads();
}
template <class _Gp>
__HFB_DEVICE unsigned thread_rank(const _Gp& __group) {
  return __group.thread_rank();
}
template <class _Gp>
__HFB_DEVICE bool is_valid(const _Gp& __group) {
  return __group.is_valid();
}
template <class _Gp>
__HFB_DEVICE void sync(const _Gp& __group) {
  __group.sync();
}

}  // namespace cooperative_groups

#endif
