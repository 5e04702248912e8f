// rocPRIM has device functions with AMD's assembly and 128-bit integers, which it never calls on SPIR-V. Clang refuses
// them there all the same, unless they are host functions too: then it waits to see whether a kernel uses them.
// rocPRIM leaves this group of its macros to whoever defines the first.
#if defined(__HIP_DEVICE_COMPILE__) && !defined(__AMDGCN__) && !defined(ROCPRIM_DEVICE)

#define ROCPRIM_DEVICE __host__ __device__

#define ROCPRIM_HOST __host__
#define ROCPRIM_HOST_DEVICE __host__ __device__
#define ROCPRIM_SHARED_MEMORY __shared__
#define ROCPRIM_KERNEL __global__
#define ROCPRIM_LAUNCH_BOUNDS(...)
#define ROCPRIM_INLINE inline
#define ROCPRIM_FORCE_INLINE __attribute__((__always_inline__))
#ifndef ROCPRIM_DEFAULT_MAX_BLOCK_SIZE
#define ROCPRIM_DEFAULT_MAX_BLOCK_SIZE 256
#endif
#ifndef ROCPRIM_DEFAULT_MIN_WARPS_PER_EU
#define ROCPRIM_DEFAULT_MIN_WARPS_PER_EU 1
#endif

#endif
