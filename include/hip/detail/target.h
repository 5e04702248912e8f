// The few operations that differ between targets. The other device headers are written on top of them.
//
// Each target defines, in namespace __hfb:
//   thread_index, block_index, block_size, grid_size (axis)
//   barrier(), warp_barrier(), fence_block(), fence_device(), fence_system()
//   warp_size(), lane(), read_lane(value, lane), ballot(predicate)
//   reverse_bits(x) for 32-bit integers, multiply_high(a, b) for 64-bit ones
// and these macros:
//   __HFB_MATH(name, suffix), a function of its maths library (the suffix is f32 or f64), and __HFB_MATH_LINKAGE
//   __HFB_ATOMIC(operation, scope, pointer, value), __HFB_COMPARE_EXCHANGE(scope, pointer, expected, value)
#ifndef HIP_DETAIL_TARGET_H
#define HIP_DETAIL_TARGET_H

#include "keywords.h"

#define __HFB_DEVICE __device__ inline __attribute__((always_inline))

namespace __hfb {
// The values are those of clang's __hip_atomic builtins.
enum Scope { kBlock = 3, kDevice = 4, kSystem = 5 };
}  // namespace __hfb

// The host pass parses kernels but emits none of them. It takes the SPIR-V file, which needs no target builtins.
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
#include "target_amdgcn.h"
#else
#include "target_spirv.h"
#endif

#endif
