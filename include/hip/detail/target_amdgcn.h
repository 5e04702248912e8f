// The operations of target.h on an AMD GPU. Only __HFB_MATH needs ROCm's device libraries.
#ifndef HIP_DETAIL_TARGET_AMDGCN_H
#define HIP_DETAIL_TARGET_AMDGCN_H

#define __HFB_ON_AXIS(axis, builtin) ((axis) == 0 ? builtin##_x() : (axis) == 1 ? builtin##_y() : builtin##_z())

namespace __hfb {

__HFB_DEVICE unsigned thread_index(int axis) { return __HFB_ON_AXIS(axis, __builtin_amdgcn_workitem_id); }
__HFB_DEVICE unsigned block_index(int axis) { return __HFB_ON_AXIS(axis, __builtin_amdgcn_workgroup_id); }
__HFB_DEVICE unsigned block_size(int axis) { return __HFB_ON_AXIS(axis, __builtin_amdgcn_workgroup_size); }

// The dispatch packet counts threads, and the last block may be partial.
__HFB_DEVICE unsigned grid_size(int axis) {
  return (__HFB_ON_AXIS(axis, __builtin_amdgcn_grid_size) - 1) / block_size(axis) + 1;
}

__HFB_DEVICE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// A wavefront runs in lockstep, so this only stops the compiler from moving memory accesses.
__HFB_DEVICE void warp_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

__HFB_DEVICE void fence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__HFB_DEVICE void fence_device() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__HFB_DEVICE void fence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

// Clang 15 has no builtin for this intrinsic, and clang 22 no macro for its value.
__device__ __attribute__((const)) unsigned warp_size() __asm__("llvm.amdgcn.wavefrontsize");

__HFB_DEVICE unsigned lane() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }

__HFB_DEVICE unsigned read_lane(unsigned value, unsigned source) {
  return static_cast<unsigned>(__builtin_amdgcn_ds_bpermute(static_cast<int>(source * 4), static_cast<int>(value)));
}

__HFB_DEVICE unsigned long long ballot(bool predicate) {
  constexpr int kNotEqual = 33;  // LLVM's number for the comparison
  return __builtin_amdgcn_uicmp(predicate, 0, kNotEqual);
}

__HFB_DEVICE unsigned reverse_bits(unsigned x) { return __builtin_bitreverse32(x); }

__HFB_DEVICE unsigned long long multiply_high(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned long long>(static_cast<__uint128_t>(a) * b >> 64);
}

}  // namespace __hfb

#undef __HFB_ON_AXIS

#define __HFB_MATH_LINKAGE extern "C"
#define __HFB_MATH(name, suffix) __ocml_##name##_##suffix

#define __HFB_ATOMIC(operation, scope, pointer, value) __hip_atomic_##operation(pointer, value, __ATOMIC_RELAXED, scope)
#define __HFB_COMPARE_EXCHANGE(scope, pointer, expected, value) \
  __hip_atomic_compare_exchange_strong(pointer, expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope)

// Virtual tables name these. Being inline, they appear only in modules that have such a table.
extern "C" __device__ inline void __cxa_pure_virtual() { __builtin_trap(); }
extern "C" __device__ inline void __cxa_deleted_virtual() { __builtin_trap(); }

#endif
