// What a cooperative launch gives its kernel: a barrier for the grid, and one for the grids of several devices.
#ifndef HIP_DETAIL_GROUPS_GRID_BARRIER_H
#define HIP_DETAIL_GROUPS_GRID_BARRIER_H

#include "../output.h"

#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)

// From ROCm's device libraries, which know how each chip does it.
extern "C" {
__device__ __attribute__((const)) int __ockl_grid_is_valid();
__device__ __attribute__((__convergent__)) void __ockl_grid_sync();
__device__ __attribute__((const)) int __ockl_multi_grid_is_valid();
__device__ __attribute__((const)) unsigned __ockl_multi_grid_num_grids();
__device__ __attribute__((const)) unsigned __ockl_multi_grid_grid_rank();
__device__ __attribute__((const)) unsigned __ockl_multi_grid_size();
__device__ __attribute__((const)) unsigned __ockl_multi_grid_thread_rank();
__device__ __attribute__((__convergent__)) void __ockl_multi_grid_sync();
}
#define __HFB_COOPERATIVE(call, otherwise) (call())

#else

// No SPIR-V device has cooperative launches. Sources ask at run time and keep the kernel, so it must compile.
#define __HFB_COOPERATIVE(call, otherwise) (otherwise)

#endif

namespace __hfb {

// Unlike assert, this holds under NDEBUG.
__HFB_DEVICE void __insist(bool __holds, const char* __what) {
  if (!__holds) __assert_fail(__what, "hip_cooperative_groups.h", 0, "cooperative_groups");
}

__HFB_DEVICE unsigned __count_of(dim3 __size) { return __size.x * __size.y * __size.z; }
__HFB_DEVICE unsigned __rank_of(dim3 __index, dim3 __size) {
  return (__index.z * __size.y + __index.y) * __size.x + __index.x;
}

__HFB_DEVICE unsigned __threads_in_grid() { return __count_of(gridDim) * __count_of(blockDim); }
__HFB_DEVICE unsigned __rank_in_grid() {
  return __rank_of(blockIdx, gridDim) * __count_of(blockDim) + __rank_of(threadIdx, blockDim);
}

__HFB_DEVICE bool __has_grid_barrier() { return __HFB_COOPERATIVE(__ockl_grid_is_valid, 0) != 0; }
__HFB_DEVICE bool __has_multi_grid_barrier() { return __HFB_COOPERATIVE(__ockl_multi_grid_is_valid, 0) != 0; }

// A grid of one block needs no help from the launch.
__HFB_DEVICE void __grid_barrier() {
  if (__has_grid_barrier()) return __HFB_COOPERATIVE(__ockl_grid_sync, void());
  __insist(__count_of(gridDim) == 1, "a grid that synchronises was launched by hipLaunchCooperativeKernel");
  __barrier();
}

__HFB_DEVICE void __multi_grid_barrier() {
  __insist(__has_multi_grid_barrier(), "grids that synchronise were launched by hipLaunchCooperativeKernelMultiDevice");
  __HFB_COOPERATIVE(__ockl_multi_grid_sync, void());
}

// A grid that was launched alone is the only one.
#define __HFB_OF_ALL_GRIDS(name, call, alone) \
  __HFB_DEVICE unsigned name() { return __has_multi_grid_barrier() ? __HFB_COOPERATIVE(call, alone) : alone; }
__HFB_OF_ALL_GRIDS(__grid_count, __ockl_multi_grid_num_grids, 1u)
__HFB_OF_ALL_GRIDS(__rank_of_grid, __ockl_multi_grid_grid_rank, 0u)
__HFB_OF_ALL_GRIDS(__threads_in_all_grids, __ockl_multi_grid_size, __threads_in_grid())
__HFB_OF_ALL_GRIDS(__rank_in_all_grids, __ockl_multi_grid_thread_rank, __rank_in_grid())
#undef __HFB_OF_ALL_GRIDS

}  // namespace __hfb

#undef __HFB_COOPERATIVE

#endif
