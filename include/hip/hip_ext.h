/* A launch that records an event before it and one after it. */
#ifndef HIP_HIP_EXT_H
#define HIP_HIP_EXT_H

#include "hip_runtime.h"

#ifdef __cplusplus
/* The arguments are converted to the kernel's own types first. */
template <class... _Parameters, class... _Arguments>
void hipExtLaunchKernelGGL(void (*__func)(_Parameters...), dim3 __grid_dim, dim3 __block_dim, uint32_t __shared_size,
                           hipStream_t __stream, hipEvent_t __start, hipEvent_t __stop, uint32_t __flags,
                           _Arguments&&... __arguments) {
  [=](_Parameters... __values) {
    void* __addresses[] = {(void*)__builtin_addressof(__values)..., nullptr};
    hipExtLaunchKernel((const void*)__func, __grid_dim, __block_dim, __addresses, __shared_size, __stream, __start,
                       __stop, static_cast<int>(__flags));
  }(static_cast<_Arguments&&>(__arguments)...);
}
#endif

#endif
