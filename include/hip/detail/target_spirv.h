// The operations of target.h in SPIR-V. The translator turns calls to functions named __spirv_* into instructions.
#ifndef HIP_DETAIL_TARGET_SPIRV_H
#define HIP_DETAIL_TARGET_SPIRV_H

// For a Windows host, clang gives both `long` and `size_t` 32 bits here.
__device__ __attribute__((const)) __UINT64_TYPE__ __spirv_BuiltInLocalInvocationId(int axis);
__device__ __attribute__((const)) __UINT64_TYPE__ __spirv_BuiltInWorkgroupId(int axis);
__device__ __attribute__((const)) __UINT64_TYPE__ __spirv_BuiltInWorkgroupSize(int axis);
__device__ __attribute__((const)) __UINT64_TYPE__ __spirv_BuiltInNumWorkgroups(int axis);
__device__ __attribute__((const)) unsigned __spirv_BuiltInSubgroupLocalInvocationId();
__device__ __attribute__((convergent)) void __spirv_ControlBarrier(int execution, int memory, int semantics);
__device__ __attribute__((convergent)) void __spirv_MemoryBarrier(int memory, int semantics);
__device__ __attribute__((convergent)) unsigned __spirv_SubgroupShuffleINTEL(unsigned value, unsigned lane);
__device__ __attribute__((convergent)) unsigned __spirv_GroupIAdd(int scope, int operation, unsigned value);
__device__ __attribute__((const)) unsigned __spirv_ocl_rotate(unsigned x, unsigned left);
__device__ __attribute__((const)) __UINT64_TYPE__ __spirv_ocl_u_mul_hi(__UINT64_TYPE__ a, __UINT64_TYPE__ b);

namespace __hfb {

enum SpirvConstant {
  kSpirvCrossDevice = 0,
  kSpirvDevice = 1,
  kSpirvWorkgroup = 2,
  kSpirvSubgroup = 3,
  kSpirvReduce = 0,
  kSpirvAllMemory = 0x310,  // sequentially consistent, over workgroup and cross-workgroup memory
};

// Even without optimisation the axis has to reach the translator as a constant.
#define __HFB_ON_AXIS(axis, builtin) \
  static_cast<unsigned>((axis) == 0 ? builtin(0) : (axis) == 1 ? builtin(1) : builtin(2))
__HFB_DEVICE unsigned thread_index(int axis) { return __HFB_ON_AXIS(axis, __spirv_BuiltInLocalInvocationId); }
__HFB_DEVICE unsigned block_index(int axis) { return __HFB_ON_AXIS(axis, __spirv_BuiltInWorkgroupId); }
__HFB_DEVICE unsigned block_size(int axis) { return __HFB_ON_AXIS(axis, __spirv_BuiltInWorkgroupSize); }
__HFB_DEVICE unsigned grid_size(int axis) { return __HFB_ON_AXIS(axis, __spirv_BuiltInNumWorkgroups); }
#undef __HFB_ON_AXIS

__HFB_DEVICE void barrier() { __spirv_ControlBarrier(kSpirvWorkgroup, kSpirvWorkgroup, kSpirvAllMemory); }
__HFB_DEVICE void warp_barrier() { __spirv_ControlBarrier(kSpirvSubgroup, kSpirvSubgroup, kSpirvAllMemory); }
__HFB_DEVICE void fence_block() { __spirv_MemoryBarrier(kSpirvWorkgroup, kSpirvAllMemory); }
__HFB_DEVICE void fence_device() { __spirv_MemoryBarrier(kSpirvDevice, kSpirvAllMemory); }
__HFB_DEVICE void fence_system() { __spirv_MemoryBarrier(kSpirvCrossDevice, kSpirvAllMemory); }

// The runtime asks the driver for subgroups of this size when it loads the module.
__HFB_DEVICE unsigned warp_size() { return 32; }

__HFB_DEVICE unsigned lane() { return __spirv_BuiltInSubgroupLocalInvocationId(); }
__HFB_DEVICE unsigned read_lane(unsigned value, unsigned source) { return __spirv_SubgroupShuffleINTEL(value, source); }

// The ballot instruction needs SPIR-V 1.3, which older drivers refuse. A sum of distinct bits gives the same mask.
__HFB_DEVICE unsigned long long ballot(bool predicate) {
  return __spirv_GroupIAdd(kSpirvSubgroup, kSpirvReduce, predicate ? 1u << lane() : 0u);
}

// The instruction for this needs an extension. The library call keeps the optimiser from forming it again.
__HFB_DEVICE unsigned reverse_bits(unsigned x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
  return __spirv_ocl_rotate(x & 0x00ff00ff, 24) | __spirv_ocl_rotate(x & 0xff00ff00, 8);
}

__HFB_DEVICE unsigned long long multiply_high(unsigned long long a, unsigned long long b) {
  return __spirv_ocl_u_mul_hi(a, b);
}

}  // namespace __hfb

#define __HFB_MATH_LINKAGE
#define __HFB_MATH(name, suffix) __spirv_ocl_##name

// Translators differ on named scopes, so every atomic takes the default one, which covers at least the device.
#define __HFB_ATOMIC(operation, scope, pointer, value) \
  __hip_atomic_##operation(pointer, value, __ATOMIC_RELAXED, __hfb::kSystem)
#define __HFB_COMPARE_EXCHANGE(scope, pointer, expected, value) \
  __hip_atomic_compare_exchange_strong(pointer, expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __hfb::kSystem)

#endif
