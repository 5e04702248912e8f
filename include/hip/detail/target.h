// The few operations that differ between targets. The other device headers are written on top of them.
//
// Each target defines, in namespace __hfb:
//   __thread_index, __block_index, __block_size, __grid_size (axis)
//   __barrier(), __warp_barrier(), __fence_block(), __fence_device(), __fence_system()
//   __warp_size(), __lane(), __read_lane(value, lane), __ballot(predicate)
//   __reverse_bits(x) for 32-bit integers, __multiply_high(a, b) for 64-bit ones
// and these macros:
//   __HFB_MATH(name, suffix), a function of its maths library (the suffix is _f32 or _f64), and __HFB_MATH_LINKAGE
//   __HFB_ATOMIC(operation, scope, pointer, value), __HFB_COMPARE_EXCHANGE(scope, pointer, expected, value)
#ifndef HIP_DETAIL_TARGET_H
#define HIP_DETAIL_TARGET_H

#include "keywords.h"

#define __HFB_DEVICE __device__ inline __attribute__((__always_inline__))

namespace __hfb {
// The values are those of clang's __hip_atomic builtins.
enum _Scope { __kBlock = 3, __kDevice = 4, __kSystem = 5 };
}  // namespace __hfb

// The host pass parses kernels but emits none of them. It takes the SPIR-V file, which needs no target builtins.
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
#include "target_amdgcn.h"
#else
#include "target_spirv.h"
#endif

#endif
