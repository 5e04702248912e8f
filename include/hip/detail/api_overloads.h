/* C++ overloads of the host API that take typed pointers, device variables and kernels as they are. */
#ifndef HIP_DETAIL_API_OVERLOADS_H
#define HIP_DETAIL_API_OVERLOADS_H

/* The address by which the runtime knows a device variable. */
#define HIP_SYMBOL(variable) ((const void*)&(variable))

#ifdef __cplusplus
extern "C++" {

/* Allocation */

template <class T>
hipError_t hipMalloc(T** pointer, size_t size) {
  return hipMalloc((void**)pointer, size);
}

template <class T>
hipError_t hipMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  return hipMallocPitch((void**)pointer, pitch, width, height);
}

template <class T>
hipError_t hipMallocManaged(T** pointer, size_t size, unsigned flags = hipMemAttachGlobal) {
  return hipMallocManaged((void**)pointer, size, flags);
}

template <class T>
hipError_t hipMallocAsync(T** pointer, size_t size, hipStream_t stream) {
  return hipMallocAsync((void**)pointer, size, stream);
}

template <class T>
hipError_t hipHostMalloc(T** pointer, size_t size, unsigned flags = hipHostMallocDefault) {
  return hipHostMalloc((void**)pointer, size, flags);
}

template <class T>
hipError_t hipHostAlloc(T** pointer, size_t size, unsigned flags = hipHostMallocDefault) {
  return hipHostAlloc((void**)pointer, size, flags);
}

template <class T>
hipError_t hipMallocHost(T** pointer, size_t size) {
  return hipMallocHost((void**)pointer, size);
}

template <class T>
hipError_t hipHostGetDevicePointer(T** device_pointer, void* host, unsigned flags) {
  return hipHostGetDevicePointer((void**)device_pointer, host, flags);
}

/* Device variables */

namespace __hfb {
/* A variable is named by itself, or by a temporary that holds its address. */
template <class T>
const void* symbol_address(T& variable) {
  return (const void*)__builtin_addressof(variable);
}
template <class T>
const void* symbol_address(T*&& address) {
  return (const void*)address;
}
}  // namespace __hfb

#define __HFB_SYMBOL __hfb::symbol_address(static_cast<T&&>(symbol))

template <class T>
hipError_t hipGetSymbolAddress(void** pointer, T&& symbol) {
  return hipGetSymbolAddress(pointer, __HFB_SYMBOL);
}

template <class T>
hipError_t hipGetSymbolSize(size_t* size, T&& symbol) {
  return hipGetSymbolSize(size, __HFB_SYMBOL);
}

template <class T>
hipError_t hipMemcpyToSymbol(T&& symbol, const void* from, size_t size, size_t offset = 0,
                             hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbol(__HFB_SYMBOL, from, size, offset, kind);
}

template <class T>
hipError_t hipMemcpyFromSymbol(void* to, T&& symbol, size_t size, size_t offset = 0,
                               hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbol(to, __HFB_SYMBOL, size, offset, kind);
}

template <class T>
hipError_t hipMemcpyToSymbolAsync(T&& symbol, const void* from, size_t size, size_t offset, hipMemcpyKind kind,
                                  hipStream_t stream = nullptr) {
  return hipMemcpyToSymbolAsync(__HFB_SYMBOL, from, size, offset, kind, stream);
}

template <class T>
hipError_t hipMemcpyFromSymbolAsync(void* to, T&& symbol, size_t size, size_t offset, hipMemcpyKind kind,
                                    hipStream_t stream = nullptr) {
  return hipMemcpyFromSymbolAsync(to, __HFB_SYMBOL, size, offset, kind, stream);
}

#undef __HFB_SYMBOL

/* Kernels. In a SPIR-V pass they have their own calling convention, so no plain function pointer would match. */

template <class Kernel>
hipError_t hipLaunchKernel(Kernel* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_size = 0,
                           hipStream_t stream = nullptr) {
  return hipLaunchKernel((const void*)kernel, grid, block, arguments, shared_size, stream);
}

#ifdef __HIP_DEVICE_COMPILE__
template <class Kernel, class... Arguments>
hipError_t hipLaunchKernelEx(const hipLaunchConfig_t*, Kernel*, Arguments&&...) {
  return hipErrorNotSupported; /* host code is only parsed in this pass */
}
#else
/* The arguments are converted to the kernel's own types first. */
template <class... Parameters, class... Arguments>
hipError_t hipLaunchKernelEx(const hipLaunchConfig_t* config, void (*kernel)(Parameters...), Arguments&&... arguments) {
  return [=](Parameters... values) {
    void* addresses[] = {(void*)__builtin_addressof(values)..., nullptr};
    return hipLaunchKernelExC(config, (const void*)kernel, addresses);
  }(static_cast<Arguments&&>(arguments)...);
}
#endif

template <class Kernel>
hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, Kernel* kernel) {
  return hipFuncGetAttributes(attributes, (const void*)kernel);
}

template <class Kernel>
hipError_t hipFuncSetAttribute(Kernel* kernel, hipFuncAttribute attribute, int value) {
  return hipFuncSetAttribute((const void*)kernel, attribute, value);
}

template <class Kernel>
hipError_t hipFuncSetCacheConfig(Kernel* kernel, hipFuncCache_t config) {
  return hipFuncSetCacheConfig((const void*)kernel, config);
}

template <class Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* kernel, int block_size,
                                                        size_t shared_size) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, block_size, shared_size);
}

template <class Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, Kernel* kernel, int block_size,
                                                                 size_t shared_size, unsigned flags) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel, block_size, shared_size,
                                                               flags);
}

template <class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, Kernel* kernel, size_t shared_size = 0,
                                             int block_size_limit = 0) {
  return hipOccupancyMaxPotentialBlockSize(grid_size, block_size, (const void*)kernel, shared_size, block_size_limit);
}
}
#endif

#endif
