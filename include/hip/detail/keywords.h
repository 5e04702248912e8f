/* HIP's keywords. Outside a HIP compile they vanish, so that host code can share headers with kernels.
 *
 * `hip-fatbin cc` includes this file ahead of every HIP source, because clang puts its own <algorithm> and <new> in
 * front of the standard ones, and those use the keywords.
 *
 * A program may define any macro before it includes these headers, so every name in them that is not part of HIP is a
 * reserved one, as in the standard library. */
#ifndef HIP_DETAIL_KEYWORDS_H
#define HIP_DETAIL_KEYWORDS_H

#include "platform.h"

/* The guard of AMD's header with the keywords. Without it, rocThrust undefines its own macros for them. */
#define HIP_INCLUDE_HIP_AMD_DETAIL_HOST_DEFINES_H

#ifdef __HIP__
#define __host__ __attribute__((__host__))
#define __device__ __attribute__((__device__))
#define __shared__ __attribute__((__shared__))
#define __constant__ __attribute__((__constant__))
#define __managed__ __attribute__((__managed__))

/* For SPIR-V, clang puts a calling convention into a kernel's type, and host code can then keep it in no function
 * pointer. Naming a convention that neither side has gives the type the default one. The code is still a kernel's. */
#if defined(__HIP_DEVICE_COMPILE__) && defined(__SPIRV__)
#define __global__                                                                              \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wignored-attributes\"") \
      __attribute__((__global__, __pcs__("aapcs"))) _Pragma("clang diagnostic pop")
#else
#define __global__ __attribute__((__global__))
#endif

/* Clang's <new> needs these two declared. There is no device heap, so a kernel that calls them fails to link. */
extern "C" __device__ void* malloc(__SIZE_TYPE__ __size);
extern "C" __device__ void free(void* __pointer);

/* libstdc++ checks preconditions, as in std::clamp, with two host functions. Their twins must be declared before it is
 * read. The attribute sets them apart from those of later clangs, which call abort. */
#ifdef __HIP_DEVICE_COMPILE__
namespace std {
__device__ inline __attribute__((__enable_if__(true, ""))) void __glibcxx_assert_fail() {}
__device__ inline __attribute__((__enable_if__(true, ""))) void __glibcxx_assert_fail(const char*, int, const char*,
                                                                                      const char*);
}  // namespace std
#endif
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#endif

#define __forceinline__ inline __attribute__((__always_inline__))
#define __align__(bytes) __attribute__((__aligned__(bytes)))

/* __launch_bounds__(threads[, waves]). SPIR-V has no way to say either. */
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
#define __HFB_BOUNDS_1(threads) __attribute__((__amdgpu_flat_work_group_size__(1, threads)))
#define __HFB_BOUNDS_2(threads, waves) __HFB_BOUNDS_1(threads) __attribute__((__amdgpu_waves_per_eu__(waves)))
#define __HFB_THIRD(first, second, third, ...) third
#define __launch_bounds__(...) __HFB_THIRD(__VA_ARGS__, __HFB_BOUNDS_2, __HFB_BOUNDS_1, )(__VA_ARGS__)
#else
#define __launch_bounds__(...)
#endif

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#endif
