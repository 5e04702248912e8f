// The operations of target.h in SPIR-V. The translator turns calls to functions named __spirv_* into instructions.
#ifndef HIP_DETAIL_TARGET_SPIRV_H
#define HIP_DETAIL_TARGET_SPIRV_H

// For a Windows host, clang gives both `long` and `size_t` 32 bits here.
__device__ __attribute__((const)) __UINT64_TYPE__ __spirv_BuiltInLocalInvocationId(int __axis);
__device__ __attribute__((const)) __UINT64_TYPE__ __spirv_BuiltInWorkgroupId(int __axis);
__device__ __attribute__((const)) __UINT64_TYPE__ __spirv_BuiltInWorkgroupSize(int __axis);
__device__ __attribute__((const)) __UINT64_TYPE__ __spirv_BuiltInNumWorkgroups(int __axis);
__device__ __attribute__((const)) unsigned __spirv_BuiltInSubgroupLocalInvocationId();
__device__ __attribute__((__convergent__)) void __spirv_ControlBarrier(int __execution, int __memory, int __semantics);
__device__ __attribute__((__convergent__)) void __spirv_MemoryBarrier(int __memory, int __semantics);
__device__ __attribute__((__convergent__)) unsigned __spirv_SubgroupShuffleINTEL(unsigned __value, unsigned __lane);
__device__ __attribute__((__convergent__)) unsigned __spirv_GroupIAdd(int __scope, int __operation, unsigned __value);
__device__ __attribute__((const)) unsigned __spirv_ocl_rotate(unsigned __x, unsigned __left);
__device__ __attribute__((const)) __UINT64_TYPE__ __spirv_ocl_u_mul_hi(__UINT64_TYPE__ __a, __UINT64_TYPE__ __b);

namespace __hfb {

enum _SpirvConstant {
  __kSpirvCrossDevice = 0,
  __kSpirvDevice = 1,
  __kSpirvWorkgroup = 2,
  __kSpirvSubgroup = 3,
  __kSpirvReduce = 0,
  __kSpirvAllMemory = 0x310,  // sequentially consistent, over workgroup and cross-workgroup memory
};

// Even without optimisation the axis has to reach the translator as a constant.
#define __HFB_ON_AXIS(axis, builtin) \
  static_cast<unsigned>((axis) == 0 ? builtin(0) : (axis) == 1 ? builtin(1) : builtin(2))
__HFB_DEVICE unsigned __thread_index(int __axis) { return __HFB_ON_AXIS(__axis, __spirv_BuiltInLocalInvocationId); }
__HFB_DEVICE unsigned __block_index(int __axis) { return __HFB_ON_AXIS(__axis, __spirv_BuiltInWorkgroupId); }
__HFB_DEVICE unsigned __block_size(int __axis) { return __HFB_ON_AXIS(__axis, __spirv_BuiltInWorkgroupSize); }
__HFB_DEVICE unsigned __grid_size(int __axis) { return __HFB_ON_AXIS(__axis, __spirv_BuiltInNumWorkgroups); }
#undef __HFB_ON_AXIS

__HFB_DEVICE void __barrier() { __spirv_ControlBarrier(__kSpirvWorkgroup, __kSpirvWorkgroup, __kSpirvAllMemory); }
__HFB_DEVICE void __warp_barrier() { __spirv_ControlBarrier(__kSpirvSubgroup, __kSpirvSubgroup, __kSpirvAllMemory); }
__HFB_DEVICE void __fence_block() { __spirv_MemoryBarrier(__kSpirvWorkgroup, __kSpirvAllMemory); }
__HFB_DEVICE void __fence_device() { __spirv_MemoryBarrier(__kSpirvDevice, __kSpirvAllMemory); }
__HFB_DEVICE void __fence_system() { __spirv_MemoryBarrier(__kSpirvCrossDevice, __kSpirvAllMemory); }

// The runtime asks the driver for subgroups of this size when it loads the module.
__HFB_DEVICE unsigned __warp_size() { return 32; }

__HFB_DEVICE unsigned __lane() { return __spirv_BuiltInSubgroupLocalInvocationId(); }
__HFB_DEVICE unsigned __read_lane(unsigned __value, unsigned __source) {
  return __spirv_SubgroupShuffleINTEL(__value, __source);
}

// The ballot instruction needs SPIR-V 1.3, which older drivers refuse. A sum of distinct bits gives the same mask.
__HFB_DEVICE unsigned long long __ballot(bool __predicate) {
  return __spirv_GroupIAdd(__kSpirvSubgroup, __kSpirvReduce, __predicate ? 1u << __lane() : 0u);
}

// The instruction for this needs an extension. The library call keeps the optimiser from forming it again.
__HFB_DEVICE unsigned __reverse_bits(unsigned __x) {
  __x = (__x & 0x55555555) << 1 | (__x >> 1 & 0x55555555);
  __x = (__x & 0x33333333) << 2 | (__x >> 2 & 0x33333333);
  __x = (__x & 0x0f0f0f0f) << 4 | (__x >> 4 & 0x0f0f0f0f);
  return __spirv_ocl_rotate(__x & 0x00ff00ff, 24) | __spirv_ocl_rotate(__x & 0xff00ff00, 8);
}

__HFB_DEVICE unsigned long long __multiply_high(unsigned long long __a, unsigned long long __b) {
  return __spirv_ocl_u_mul_hi(__a, __b);
}

}  // namespace __hfb

#define __HFB_MATH_LINKAGE
#define __HFB_MATH(name, suffix) __spirv_ocl_##name

// Translators differ on named scopes, so every atomic takes the default one, which covers at least the device.
#define __HFB_ATOMIC(operation, scope, pointer, value) \
  __hip_atomic_##operation(pointer, value, __ATOMIC_RELAXED, __hfb::__kSystem)
#define __HFB_COMPARE_EXCHANGE(scope, pointer, expected, value) \
  __hip_atomic_compare_exchange_strong(pointer, expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __hfb::__kSystem)

#endif
