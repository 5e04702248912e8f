// The operations of target.h on an AMD GPU. Only __HFB_MATH needs ROCm's device libraries.
#ifndef HIP_DETAIL_TARGET_AMDGCN_H
#define HIP_DETAIL_TARGET_AMDGCN_H

#define __HFB_ON_AXIS(axis, builtin) ((axis) == 0 ? builtin##_x() : (axis) == 1 ? builtin##_y() : builtin##_z())

namespace __hfb {

__HFB_DEVICE unsigned __thread_index(int __axis) { return __HFB_ON_AXIS(__axis, __builtin_amdgcn_workitem_id); }
__HFB_DEVICE unsigned __block_index(int __axis) { return __HFB_ON_AXIS(__axis, __builtin_amdgcn_workgroup_id); }
__HFB_DEVICE unsigned __block_size(int __axis) { return __HFB_ON_AXIS(__axis, __builtin_amdgcn_workgroup_size); }

// The dispatch packet counts threads, and the last block may be partial.
__HFB_DEVICE unsigned __grid_size(int __axis) {
  return (__HFB_ON_AXIS(__axis, __builtin_amdgcn_grid_size) - 1) / __block_size(__axis) + 1;
}

__HFB_DEVICE void __barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// A wavefront runs in lockstep, so this only stops the compiler from moving memory accesses.
__HFB_DEVICE void __warp_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

__HFB_DEVICE void __fence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__HFB_DEVICE void __fence_device() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__HFB_DEVICE void __fence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

// Clang 15 has no builtin for this intrinsic, and clang 22 no macro for its value.
__device__ __attribute__((const)) unsigned __warp_size() __asm__("llvm.amdgcn.wavefrontsize");

__HFB_DEVICE unsigned __lane() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }

__HFB_DEVICE unsigned __read_lane(unsigned __value, unsigned __source) {
  return static_cast<unsigned>(__builtin_amdgcn_ds_bpermute(static_cast<int>(__source * 4), static_cast<int>(__value)));
}

__HFB_DEVICE unsigned long long __ballot(bool __predicate) {
  constexpr int __kNotEqual = 33;  // LLVM's number for the comparison
  return __builtin_amdgcn_uicmp(__predicate, 0, __kNotEqual);
}

__HFB_DEVICE unsigned __reverse_bits(unsigned __x) { return __builtin_bitreverse32(__x); }

__HFB_DEVICE unsigned long long __multiply_high(unsigned long long __a, unsigned long long __b) {
  return static_cast<unsigned long long>(static_cast<__uint128_t>(__a) * __b >> 64);
}

}  // namespace __hfb

#undef __HFB_ON_AXIS

#define __HFB_MATH_LINKAGE extern "C"
#define __HFB_MATH(name, suffix) __ocml_##name##suffix

#define __HFB_ATOMIC(operation, scope, pointer, value) __hip_atomic_##operation(pointer, value, __ATOMIC_RELAXED, scope)
#define __HFB_COMPARE_EXCHANGE(scope, pointer, expected, value) \
  __hip_atomic_compare_exchange_strong(pointer, expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope)

// Virtual tables name these. Being inline, they appear only in modules that have such a table.
extern "C" __device__ inline void __cxa_pure_virtual() { __builtin_trap(); }
extern "C" __device__ inline void __cxa_deleted_virtual() { __builtin_trap(); }

#endif
