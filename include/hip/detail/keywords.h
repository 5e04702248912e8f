/* HIP's keywords. Outside a HIP compile they vanish, so that host code can share headers with kernels.
 *
 * `hip-fatbin cc` includes this file ahead of every HIP source, because clang puts its own <algorithm> and <new> in
 * front of the standard ones, and those use the keywords. */
#ifndef HIP_DETAIL_KEYWORDS_H
#define HIP_DETAIL_KEYWORDS_H

#ifdef __HIP__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))

/* Clang's <new> needs these two declared. There is no device heap, so a kernel that calls them fails to link. */
extern "C" __device__ void* malloc(__SIZE_TYPE__ size);
extern "C" __device__ void free(void* pointer);
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#endif

#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

/* __launch_bounds__(threads[, waves]). SPIR-V has no way to say either. */
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
#define __HFB_BOUNDS_1(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define __HFB_BOUNDS_2(threads, waves) __HFB_BOUNDS_1(threads) __attribute__((amdgpu_waves_per_eu(waves)))
#define __HFB_THIRD(first, second, third, ...) third
#define __launch_bounds__(...) __HFB_THIRD(__VA_ARGS__, __HFB_BOUNDS_2, __HFB_BOUNDS_1, )(__VA_ARGS__)
#else
#define __launch_bounds__(...)
#endif

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#endif
