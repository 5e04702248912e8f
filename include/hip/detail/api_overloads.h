/* C++ overloads of the host API that take typed pointers, device variables and kernels as they are. */
#ifndef HIP_DETAIL_API_OVERLOADS_H
#define HIP_DETAIL_API_OVERLOADS_H

/* The address by which the runtime knows a device variable. */
#define HIP_SYMBOL(variable) ((const void*)&(variable))

#ifdef __cplusplus
extern "C++" {

/* Allocation */

template <class _Tp>
hipError_t hipMalloc(_Tp** __pointer, size_t __size) {
  return hipMalloc((void**)__pointer, __size);
}

template <class _Tp>
hipError_t hipMallocPitch(_Tp** __pointer, size_t* __pitch, size_t __width, size_t __height) {
  return hipMallocPitch((void**)__pointer, __pitch, __width, __height);
}

template <class _Tp>
hipError_t hipMallocManaged(_Tp** __pointer, size_t __size, unsigned __flags = hipMemAttachGlobal) {
  return hipMallocManaged((void**)__pointer, __size, __flags);
}

template <class _Tp>
hipError_t hipMallocAsync(_Tp** __pointer, size_t __size, hipStream_t __stream) {
  return hipMallocAsync((void**)__pointer, __size, __stream);
}

template <class _Tp>
hipError_t hipMallocAsync(_Tp** __pointer, size_t __size, hipMemPool_t __pool, hipStream_t __stream) {
  return hipMallocFromPoolAsync((void**)__pointer, __size, __pool, __stream);
}

template <class _Tp>
hipError_t hipMallocFromPoolAsync(_Tp** __pointer, size_t __size, hipMemPool_t __pool, hipStream_t __stream) {
  return hipMallocFromPoolAsync((void**)__pointer, __size, __pool, __stream);
}

template <class _Tp>
hipError_t hipHostMalloc(_Tp** __pointer, size_t __size, unsigned __flags = hipHostMallocDefault) {
  return hipHostMalloc((void**)__pointer, __size, __flags);
}

template <class _Tp>
hipError_t hipHostAlloc(_Tp** __pointer, size_t __size, unsigned __flags = hipHostMallocDefault) {
  return hipHostAlloc((void**)__pointer, __size, __flags);
}

template <class _Tp>
hipError_t hipMallocHost(_Tp** __pointer, size_t __size) {
  return hipMallocHost((void**)__pointer, __size);
}

template <class _Tp>
hipError_t hipHostGetDevicePointer(_Tp** __device_pointer, void* __host, unsigned __flags) {
  return hipHostGetDevicePointer((void**)__device_pointer, __host, __flags);
}

/* Device variables */

namespace __hfb {
/* A variable is named by itself, or by a temporary that holds its address. */
template <class _Tp>
const void* __symbol_address(_Tp& __variable) {
  return (const void*)__builtin_addressof(__variable);
}
template <class _Tp>
const void* __symbol_address(_Tp*&& __address) {
  return (const void*)__address;
}
}  // namespace __hfb

#define __HFB_SYMBOL __hfb::__symbol_address(static_cast<_Tp&&>(__symbol))

template <class _Tp>
hipError_t hipGetSymbolAddress(void** __pointer, _Tp&& __symbol) {
  return hipGetSymbolAddress(__pointer, __HFB_SYMBOL);
}

template <class _Tp>
hipError_t hipGetSymbolSize(size_t* __size, _Tp&& __symbol) {
  return hipGetSymbolSize(__size, __HFB_SYMBOL);
}

template <class _Tp>
hipError_t hipMemcpyToSymbol(_Tp&& __symbol, const void* __from, size_t __size, size_t __offset = 0,
                             hipMemcpyKind __kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbol(__HFB_SYMBOL, __from, __size, __offset, __kind);
}

template <class _Tp>
hipError_t hipMemcpyFromSymbol(void* __to, _Tp&& __symbol, size_t __size, size_t __offset = 0,
                               hipMemcpyKind __kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbol(__to, __HFB_SYMBOL, __size, __offset, __kind);
}

template <class _Tp>
hipError_t hipMemcpyToSymbolAsync(_Tp&& __symbol, const void* __from, size_t __size, size_t __offset,
                                  hipMemcpyKind __kind, hipStream_t __stream = nullptr) {
  return hipMemcpyToSymbolAsync(__HFB_SYMBOL, __from, __size, __offset, __kind, __stream);
}

template <class _Tp>
hipError_t hipMemcpyFromSymbolAsync(void* __to, _Tp&& __symbol, size_t __size, size_t __offset, hipMemcpyKind __kind,
                                    hipStream_t __stream = nullptr) {
  return hipMemcpyFromSymbolAsync(__to, __HFB_SYMBOL, __size, __offset, __kind, __stream);
}

#undef __HFB_SYMBOL

/* Kernels. */

template <class _Kernel>
hipError_t hipLaunchKernel(_Kernel* __func, dim3 __grid_dim, dim3 __block_dim, void** __arguments,
                           size_t __shared_size = 0, hipStream_t __stream = nullptr) {
  return hipLaunchKernel((const void*)__func, __grid_dim, __block_dim, __arguments, __shared_size, __stream);
}

/* The arguments are converted to the kernel's own types first. */
template <class... _Parameters, class... _Arguments>
hipError_t hipLaunchKernelEx(const hipLaunchConfig_t* __config, void (*__func)(_Parameters...),
                             _Arguments&&... __arguments) {
  return [=](_Parameters... __values) {
    void* __addresses[] = {(void*)__builtin_addressof(__values)..., nullptr};
    return hipLaunchKernelExC(__config, (const void*)__func, __addresses);
  }(static_cast<_Arguments&&>(__arguments)...);
}

template <class _Kernel>
hipError_t hipLaunchCooperativeKernel(_Kernel* __func, dim3 __grid_dim, dim3 __block_dim, void** __arguments,
                                      unsigned __shared_size, hipStream_t __stream) {
  return hipLaunchCooperativeKernel((const void*)__func, __grid_dim, __block_dim, __arguments, __shared_size, __stream);
}

template <class _Kernel>
hipError_t hipFuncGetAttributes(hipFuncAttributes* __attributes, _Kernel* __func) {
  return hipFuncGetAttributes(__attributes, (const void*)__func);
}

template <class _Kernel>
hipError_t hipFuncSetAttribute(_Kernel* __func, hipFuncAttribute __attr, int __value) {
  return hipFuncSetAttribute((const void*)__func, __attr, __value);
}

template <class _Kernel>
hipError_t hipFuncSetCacheConfig(_Kernel* __func, hipFuncCache_t __config) {
  return hipFuncSetCacheConfig((const void*)__func, __config);
}

template <class _Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* __blocks, _Kernel* __func, int __block_size,
                                                        size_t __shared_size) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(__blocks, (const void*)__func, __block_size, __shared_size);
}

template <class _Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* __blocks, _Kernel* __func, int __block_size,
                                                                 size_t __shared_size, unsigned __flags) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(__blocks, (const void*)__func, __block_size,
                                                               __shared_size, __flags);
}

template <class _Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int* __grid_size, int* __block_size, _Kernel* __func,
                                             size_t __shared_size = 0, int __block_size_limit = 0) {
  return hipOccupancyMaxPotentialBlockSize(__grid_size, __block_size, (const void*)__func, __shared_size,
                                           __block_size_limit);
}

template <class _Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeWithFlags(int* __grid_size, int* __block_size, _Kernel* __func,
                                                      size_t __shared_size = 0, int __block_size_limit = 0,
                                                      unsigned /* flags */ = 0) {
  return hipOccupancyMaxPotentialBlockSize(__grid_size, __block_size, __func, __shared_size, __block_size_limit);
}

/* `__shared_size_for` takes a block's size. Of the sizes that keep the most threads resident, it gives the largest. */
template <class _Size, class _Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int* __grid_size, int* __block_size, _Kernel* __func,
                                                                  _Size __shared_size_for, int __block_size_limit = 0,
                                                                  unsigned __flags = 0) {
  if (!__grid_size || !__block_size || __block_size_limit < 0 || __flags != 0) return hipErrorInvalidValue;
  int __device = 0, __warp = 0, __units = 0, __best_blocks = 0, __best_size = 0;
  hipFuncAttributes __limits;
  hipError_t __status = hipGetDevice(&__device);
  if (!__status) __status = hipDeviceGetAttribute(&__warp, hipDeviceAttributeWarpSize, __device);
  if (!__status) __status = hipDeviceGetAttribute(&__units, hipDeviceAttributeMultiprocessorCount, __device);
  if (!__status) __status = hipFuncGetAttributes(&__limits, (const void*)__func);
  if (__status) return __status;
  int __size = __limits.maxThreadsPerBlock;
  if (__block_size_limit > 0 && __block_size_limit < __size) __size = __block_size_limit;
  for (; __size > 0; __size = (__size - 1) / __warp * __warp) {
    int __blocks = 0;
    __status = hipOccupancyMaxActiveBlocksPerMultiprocessor(&__blocks, (const void*)__func, __size,
                                                            static_cast<size_t>(__shared_size_for(__size)));
    if (__status) return __status;
    if (__blocks * __size <= __best_blocks * __best_size) continue;
    __best_blocks = __blocks;
    __best_size = __size;
  }
  *__grid_size = __best_blocks * __units;
  *__block_size = __best_size;
  return hipSuccess;
}

template <class _Size, class _Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMem(int* __grid_size, int* __block_size, _Kernel* __func,
                                                         _Size __shared_size_for, int __block_size_limit = 0) {
  return hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(__grid_size, __block_size, __func, __shared_size_for,
                                                                __block_size_limit);
}
}
#endif

#endif
