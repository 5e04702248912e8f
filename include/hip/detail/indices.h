// threadIdx, blockIdx, blockDim and gridDim.
#ifndef HIP_DETAIL_INDICES_H
#define HIP_DETAIL_INDICES_H

#include "api_types.h"
#include "target.h"
#include "vector_types.h"

// Each field is a property, so that reading it is a call and the object itself is never touched.
#pragma push_macro("property")
#pragma push_macro("get")
#undef property
#undef get
#define __HFB_INDEX(variable, read)                                       \
  struct __hfb_##variable {                                               \
    __declspec(property(get = __x)) unsigned x;                           \
    __declspec(property(get = __y)) unsigned y;                           \
    __declspec(property(get = __z)) unsigned z;                           \
    static __HFB_DEVICE unsigned __x() { return __hfb::read(0); }         \
    static __HFB_DEVICE unsigned __y() { return __hfb::read(1); }         \
    static __HFB_DEVICE unsigned __z() { return __hfb::read(2); }         \
    __HFB_DEVICE operator dim3() const { return {__x(), __y(), __z()}; }  \
    __HFB_DEVICE operator uint3() const { return {__x(), __y(), __z()}; } \
  };                                                                      \
  static constexpr __hfb_##variable variable {}

__HFB_INDEX(threadIdx, __thread_index);
__HFB_INDEX(blockIdx, __block_index);
__HFB_INDEX(blockDim, __block_size);
__HFB_INDEX(gridDim, __grid_size);
#undef __HFB_INDEX
#pragma pop_macro("get")
#pragma pop_macro("property")

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)

#endif
