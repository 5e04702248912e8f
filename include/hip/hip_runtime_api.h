/* The host side of HIP, as hip-fatbin implements it. Valid as C99 and as C++. */
#ifndef HIP_HIP_RUNTIME_API_H
#define HIP_HIP_RUNTIME_API_H

#include "detail/api_types.h"
#include "detail/device_attributes.h"
#include "detail/device_properties.h"
#include "detail/graph_types.h"
#include "detail/launch_config.h"
#include "detail/per_thread_stream.h"
#include "detail/platform.h"
#include "detail/sharing_types.h"
#include "detail/stream_types.h"
#include "detail/texture_types.h"
#include "detail/unsupported/types.h"
#include "hip_version.h"

#ifdef __cplusplus
#define HIP_DEFAULT(value) = value
extern "C" {
#else
#define HIP_DEFAULT(value)
#endif
#ifndef _WIN32
#pragma GCC visibility push(default)
#endif

/* Errors */
hipError_t hipGetLastError(void);
hipError_t hipExtGetLastError(void);
hipError_t hipPeekAtLastError(void);
hipError_t hipDrvGetErrorName(hipError_t __error, const char** __name);
hipError_t hipDrvGetErrorString(hipError_t __error, const char** __description);
const char* hipGetErrorName(hipError_t __error);
const char* hipGetErrorString(hipError_t __error);

/* Any call, by its name. `version` is 100 * major + minor, and from 600 on it selects the newer device properties. */
hipError_t hipGetProcAddress(const char* __name, void** __function, int __version, uint64_t __flags,
                             hipDriverProcAddressQueryResult* __result);
hipError_t hipGetDriverEntryPoint(const char* __name, void** __function, unsigned long long __flags,
                                  hipDriverEntryPointQueryResult* __result);

/* Devices */
hipError_t hipInit(unsigned __flags);
hipError_t hipDriverGetVersion(int* __version);
hipError_t hipRuntimeGetVersion(int* __version);
hipError_t hipGetDeviceCount(int* __count);
hipError_t hipGetDevice(int* __device);
hipError_t hipSetDevice(int __device);
hipError_t hipGetDeviceFlags(unsigned* __flags);
hipError_t hipSetDeviceFlags(unsigned __flags);
hipError_t hipDeviceSynchronize(void);
hipError_t hipDeviceReset(void);
hipError_t hipGetDeviceProperties(hipDeviceProp_t* __properties, int __device);
hipError_t hipChooseDevice(int* __device, const hipDeviceProp_t* __wanted);
hipError_t hipDeviceGetAttribute(int* __value, hipDeviceAttribute_t __attr, int __device);
hipError_t hipDeviceGet(hipDevice_t* __device, int __ordinal);
hipError_t hipDeviceGetName(char* __name, int __length, hipDevice_t __device);
hipError_t hipDeviceGetUuid(hipUUID* __uuid, hipDevice_t __device);
hipError_t hipDeviceTotalMem(size_t* __size, hipDevice_t __device);
hipError_t hipDeviceComputeCapability(int* __major, int* __minor, hipDevice_t __device);
hipError_t hipDeviceGetPCIBusId(char* __id, int __length, int __device);
hipError_t hipDeviceGetByPCIBusId(int* __device, const char* __id);
hipError_t hipDeviceGetLimit(size_t* __value, hipLimit_t __limit);
hipError_t hipDeviceSetLimit(hipLimit_t __limit, size_t __value);
hipError_t hipDeviceGetCacheConfig(hipFuncCache_t* __config);
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t __config);
hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig* __config);
hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig __config);
hipError_t hipDeviceGetP2PAttribute(int* __value, hipDeviceP2PAttr __attr, int __device, int __peer);
hipError_t hipExtGetLinkTypeAndHopCount(int __device, int __peer, uint32_t* __link_type, uint32_t* __hops);
hipError_t hipProfilerStart(void);
hipError_t hipProfilerStop(void);
hipError_t hipDeviceCanAccessPeer(int* __can_access, int __device, int __peer);
hipError_t hipDeviceEnablePeerAccess(int __peer, unsigned __flags);
hipError_t hipDeviceDisablePeerAccess(int __peer);

/* Contexts. Each device has one, its primary context. */
hipError_t hipDevicePrimaryCtxRetain(hipCtx_t* __context, hipDevice_t __device);
hipError_t hipDevicePrimaryCtxRelease(hipDevice_t __device);
hipError_t hipDevicePrimaryCtxReset(hipDevice_t __device);
hipError_t hipDevicePrimaryCtxGetState(hipDevice_t __device, unsigned* __flags, int* __active);
hipError_t hipDevicePrimaryCtxSetFlags(hipDevice_t __device, unsigned __flags);
hipError_t hipCtxCreate(hipCtx_t* __context, unsigned __flags, hipDevice_t __device);
hipError_t hipCtxDestroy(hipCtx_t __context);
hipError_t hipCtxGetFlags(unsigned* __flags);
hipError_t hipCtxGetCurrent(hipCtx_t* __context);
hipError_t hipCtxSetCurrent(hipCtx_t __context);
hipError_t hipCtxPushCurrent(hipCtx_t __context);
hipError_t hipCtxPopCurrent(hipCtx_t* __context);
hipError_t hipCtxGetDevice(hipDevice_t* __device);
hipError_t hipCtxSynchronize(void);

/* Allocation */
hipError_t hipMalloc(void** __pointer, size_t __size);
hipError_t hipExtMallocWithFlags(void** __pointer, size_t __size, unsigned __flags);
hipError_t hipMemAllocPitch(hipDeviceptr_t* __pointer, size_t* __pitch, size_t __width, size_t __height,
                            unsigned __element_size);
hipError_t hipMallocPitch(void** __pointer, size_t* __pitch, size_t __width, size_t __height);
hipError_t hipMalloc3D(hipPitchedPtr* __pointer, hipExtent __extent);
hipError_t hipMallocManaged(void** __pointer, size_t __size, unsigned __flags HIP_DEFAULT(hipMemAttachGlobal));
hipError_t hipMallocAsync(void** __pointer, size_t __size, hipStream_t __stream);
hipError_t hipHostMalloc(void** __pointer, size_t __size, unsigned __flags HIP_DEFAULT(hipHostMallocDefault));
hipError_t hipHostAlloc(void** __pointer, size_t __size, unsigned __flags);
hipError_t hipMallocHost(void** __pointer, size_t __size);
hipError_t hipFree(void* __pointer);
hipError_t hipFreeAsync(void* __pointer, hipStream_t __stream);
hipError_t hipMemAllocHost(void** __pointer, size_t __size);
hipError_t hipHostFree(void* __pointer);
hipError_t hipFreeHost(void* __pointer);
hipError_t hipHostRegister(void* __host, size_t __size, unsigned __flags);
hipError_t hipHostUnregister(void* __host);
hipError_t hipHostGetDevicePointer(void** __device_pointer, void* __host, unsigned __flags);
hipError_t hipHostGetFlags(unsigned* __flags, void* __host);
hipError_t hipPointerGetAttributes(hipPointerAttribute_t* __attributes, const void* __pointer);
hipError_t hipPointerGetAttribute(void* __value, hipPointer_attribute __attr, hipDeviceptr_t __pointer);
hipError_t hipMemPtrGetInfo(void* __pointer, size_t* __size);
hipError_t hipMemGetAddressRange(hipDeviceptr_t* __base, size_t* __size, hipDeviceptr_t __pointer);
hipError_t hipMemGetInfo(size_t* __available, size_t* __total);
hipError_t hipMemPrefetchAsync(const void* __pointer, size_t __size, int __device,
                               hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemRangeGetAttribute(void* __value, size_t __value_size, hipMemRangeAttribute __attr,
                                   const void* __pointer, size_t __size);
hipError_t hipMemRangeGetAttributes(void** __values, size_t* __value_sizes, hipMemRangeAttribute* __attrs,
                                    size_t __count, const void* __pointer, size_t __size);
hipError_t hipDrvPointerGetAttributes(unsigned __count, hipPointer_attribute* __attrs, void** __values,
                                      hipDeviceptr_t __pointer);
hipError_t hipPointerSetAttribute(const void* __value, hipPointer_attribute __attr, hipDeviceptr_t __pointer);
hipError_t hipStreamAttachMemAsync(hipStream_t __stream, void* __pointer, size_t __size HIP_DEFAULT(0),
                                   unsigned __flags HIP_DEFAULT(hipMemAttachSingle));
hipError_t hipMemAdvise(const void* __pointer, size_t __size, hipMemoryAdvise __advice, int __device);
hipError_t hipMemPrefetchAsync_v2(const void* __pointer, size_t __size, hipMemLocation __location, unsigned __flags,
                                  hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemAdvise_v2(const void* __pointer, size_t __size, hipMemoryAdvise __advice, hipMemLocation __location);

/* Stream-ordered memory pools */
hipError_t hipMallocFromPoolAsync(void** __pointer, size_t __size, hipMemPool_t __pool, hipStream_t __stream);
hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t* __pool, int __device);
hipError_t hipDeviceGetMemPool(hipMemPool_t* __pool, int __device);
hipError_t hipDeviceSetMemPool(int __device, hipMemPool_t __pool);
hipError_t hipMemPoolCreate(hipMemPool_t* __pool, const hipMemPoolProps* __properties);
hipError_t hipMemPoolDestroy(hipMemPool_t __pool);
hipError_t hipMemPoolTrimTo(hipMemPool_t __pool, size_t __size);
hipError_t hipMemPoolGetAttribute(hipMemPool_t __pool, hipMemPoolAttr __attr, void* __value);
hipError_t hipMemPoolSetAttribute(hipMemPool_t __pool, hipMemPoolAttr __attr, void* __value);
hipError_t hipMemPoolGetAccess(hipMemAccessFlags* __flags, hipMemPool_t __pool, hipMemLocation* __location);
hipError_t hipMemPoolSetAccess(hipMemPool_t __pool, const hipMemAccessDesc* __list, size_t __count);

/* Copies and fills */
hipError_t hipMemcpy(void* __to, const void* __from, size_t __size, hipMemcpyKind __kind);
hipError_t hipMemcpyAsync(void* __to, const void* __from, size_t __size, hipMemcpyKind __kind,
                          hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemcpyWithStream(void* __to, const void* __from, size_t __size, hipMemcpyKind __kind,
                               hipStream_t __stream);
hipError_t hipMemcpyHtoD(hipDeviceptr_t __to, const void* __from, size_t __size);
hipError_t hipMemcpyDtoH(void* __to, hipDeviceptr_t __from, size_t __size);
hipError_t hipMemcpyDtoD(hipDeviceptr_t __to, hipDeviceptr_t __from, size_t __size);
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t __to, const void* __from, size_t __size, hipStream_t __stream);
hipError_t hipMemcpyDtoHAsync(void* __to, hipDeviceptr_t __from, size_t __size, hipStream_t __stream);
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t __to, hipDeviceptr_t __from, size_t __size, hipStream_t __stream);
hipError_t hipMemcpyPeer(void* __to, int __to_device, const void* __from, int __from_device, size_t __size);
hipError_t hipMemcpyPeerAsync(void* __to, int __to_device, const void* __from, int __from_device, size_t __size,
                              hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemcpy2D(void* __to, size_t __to_pitch, const void* __from, size_t __from_pitch, size_t __width,
                       size_t __height, hipMemcpyKind __kind);
hipError_t hipMemcpy2DAsync(void* __to, size_t __to_pitch, const void* __from, size_t __from_pitch, size_t __width,
                            size_t __height, hipMemcpyKind __kind, hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemcpyBatchAsync(void** __to, void** __from, size_t* __sizes, size_t __count,
                               hipMemcpyAttributes* __attributes, size_t* __first_copies, size_t __attribute_count,
                               size_t* __failed_copy, hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemset(void* __to, int __value, size_t __size);
hipError_t hipMemsetAsync(void* __to, int __value, size_t __size, hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemsetD8(hipDeviceptr_t __to, unsigned char __value, size_t __count);
hipError_t hipMemsetD16(hipDeviceptr_t __to, unsigned short __value, size_t __count);
hipError_t hipMemsetD32(hipDeviceptr_t __to, int __value, size_t __count);
hipError_t hipMemsetD8Async(hipDeviceptr_t __to, unsigned char __value, size_t __count,
                            hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemsetD16Async(hipDeviceptr_t __to, unsigned short __value, size_t __count,
                             hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemsetD32Async(hipDeviceptr_t __to, int __value, size_t __count,
                             hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemset2D(void* __to, size_t __pitch, int __value, size_t __width, size_t __height);
hipError_t hipMemset2DAsync(void* __to, size_t __pitch, int __value, size_t __width, size_t __height,
                            hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemsetD2D8(hipDeviceptr_t __to, size_t __pitch, unsigned char __value, size_t __width, size_t __height);
hipError_t hipMemsetD2D16(hipDeviceptr_t __to, size_t __pitch, unsigned short __value, size_t __width, size_t __height);
hipError_t hipMemsetD2D32(hipDeviceptr_t __to, size_t __pitch, unsigned __value, size_t __width, size_t __height);
hipError_t hipMemsetD2D8Async(hipDeviceptr_t __to, size_t __pitch, unsigned char __value, size_t __width,
                              size_t __height, hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemsetD2D16Async(hipDeviceptr_t __to, size_t __pitch, unsigned short __value, size_t __width,
                               size_t __height, hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemsetD2D32Async(hipDeviceptr_t __to, size_t __pitch, unsigned __value, size_t __width, size_t __height,
                               hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemcpyParam2D(const hip_Memcpy2D* __params);
hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D* __params, hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipDrvMemcpy2DUnaligned(const hip_Memcpy2D* __params);
hipError_t hipMemcpy3D(const hipMemcpy3DParms* __params);
hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms* __params, hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipDrvMemcpy3D(const HIP_MEMCPY3D* __params);
hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D* __params, hipStream_t __stream);
hipError_t hipMemset3D(hipPitchedPtr __to, int __value, hipExtent __extent);
hipError_t hipMemset3DAsync(hipPitchedPtr __to, int __value, hipExtent __extent,
                            hipStream_t __stream HIP_DEFAULT(nullptr));

/* Device variables, by the address of their host twin */
hipError_t hipGetSymbolAddress(void** __pointer, const void* __symbol);
hipError_t hipGetSymbolSize(size_t* __size, const void* __symbol);
hipError_t hipMemcpyToSymbol(const void* __symbol, const void* __from, size_t __size, size_t __offset HIP_DEFAULT(0),
                             hipMemcpyKind __kind HIP_DEFAULT(hipMemcpyHostToDevice));
hipError_t hipMemcpyFromSymbol(void* __to, const void* __symbol, size_t __size, size_t __offset HIP_DEFAULT(0),
                               hipMemcpyKind __kind HIP_DEFAULT(hipMemcpyDeviceToHost));
hipError_t hipMemcpyToSymbolAsync(const void* __symbol, const void* __from, size_t __size, size_t __offset,
                                  hipMemcpyKind __kind, hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipMemcpyFromSymbolAsync(void* __to, const void* __symbol, size_t __size, size_t __offset,
                                    hipMemcpyKind __kind, hipStream_t __stream HIP_DEFAULT(nullptr));

/* Streams */
hipError_t hipStreamCreate(hipStream_t* __stream);
hipError_t hipStreamCreateWithFlags(hipStream_t* __stream, unsigned __flags);
hipError_t hipStreamCreateWithPriority(hipStream_t* __stream, unsigned __flags, int __priority);
hipError_t hipStreamDestroy(hipStream_t __stream);
hipError_t hipStreamGetFlags(hipStream_t __stream, unsigned* __flags);
hipError_t hipExtStreamCreateWithCUMask(hipStream_t* __stream, uint32_t __word_count, const uint32_t* __mask);
hipError_t hipExtStreamGetCUMask(hipStream_t __stream, uint32_t __word_count, uint32_t* __mask);
hipError_t hipStreamWaitValue32(hipStream_t __stream, void* __pointer, uint32_t __value, unsigned __flags,
                                uint32_t __mask HIP_DEFAULT(UINT32_MAX));
hipError_t hipStreamWaitValue64(hipStream_t __stream, void* __pointer, uint64_t __value, unsigned __flags,
                                uint64_t __mask HIP_DEFAULT(UINT64_MAX));
hipError_t hipStreamWriteValue32(hipStream_t __stream, void* __pointer, uint32_t __value, unsigned __flags);
hipError_t hipStreamWriteValue64(hipStream_t __stream, void* __pointer, uint64_t __value, unsigned __flags);
hipError_t hipStreamBatchMemOp(hipStream_t __stream, unsigned __count, hipStreamBatchMemOpParams* __operations,
                               unsigned __flags);
hipError_t hipStreamGetId(hipStream_t __stream, unsigned long long* __id);
hipError_t hipStreamGetPriority(hipStream_t __stream, int* __priority);
hipError_t hipStreamGetDevice(hipStream_t __stream, hipDevice_t* __device);
hipError_t hipDeviceGetStreamPriorityRange(int* __least, int* __greatest);
int hipGetStreamDeviceId(hipStream_t __stream);
hipError_t hipStreamQuery(hipStream_t __stream);
hipError_t hipStreamSynchronize(hipStream_t __stream);
hipError_t hipStreamWaitEvent(hipStream_t __stream, hipEvent_t __evt, unsigned __flags HIP_DEFAULT(0));
hipError_t hipStreamAddCallback(hipStream_t __stream, hipStreamCallback_t __function, void* __data, unsigned __flags);
hipError_t hipLaunchHostFunc(hipStream_t __stream, hipHostFn_t __function, void* __data);

/* Events */
hipError_t hipEventCreate(hipEvent_t* __evt);
hipError_t hipEventCreateWithFlags(hipEvent_t* __evt, unsigned __flags);
hipError_t hipEventDestroy(hipEvent_t __evt);
hipError_t hipEventRecord(hipEvent_t __evt, hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipEventRecordWithFlags(hipEvent_t __evt, hipStream_t __stream HIP_DEFAULT(nullptr),
                                   unsigned __flags HIP_DEFAULT(hipEventRecordDefault));
hipError_t hipEventQuery(hipEvent_t __evt);
hipError_t hipEventSynchronize(hipEvent_t __evt);
hipError_t hipEventElapsedTime(float* __milliseconds, hipEvent_t __start, hipEvent_t __stop);

/* Launches. The compiler turns `kernel<<<...>>>(...)` into a push, a pop and a launch. */
hipError_t __hipPushCallConfiguration(dim3 __grid_dim, dim3 __block_dim, size_t __shared_size HIP_DEFAULT(0),
                                      hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t __hipPopCallConfiguration(dim3* __grid_dim, dim3* __block_dim, size_t* __shared_size, hipStream_t* __stream);
hipError_t hipLaunchKernel(const void* __func, dim3 __grid_dim, dim3 __block_dim, void** __arguments,
                           size_t __shared_size HIP_DEFAULT(0), hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipLaunchKernel_spt(const void* __func, dim3 __grid_dim, dim3 __block_dim, void** __arguments,
                               size_t __shared_size, hipStream_t __stream);
hipError_t hipLaunchCooperativeKernel(const void* __func, dim3 __grid_dim, dim3 __block_dim, void** __arguments,
                                      unsigned __shared_size, hipStream_t __stream);
hipError_t hipLaunchCooperativeKernelMultiDevice(hipLaunchParams* __launches, int __count, unsigned __flags);
hipError_t hipExtLaunchMultiKernelMultiDevice(hipLaunchParams* __launches, int __count, unsigned __flags);
hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t __func, unsigned __grid_x, unsigned __grid_y,
                                            unsigned __grid_z, unsigned __block_x, unsigned __block_y,
                                            unsigned __block_z, unsigned __shared_size, hipStream_t __stream,
                                            void** __arguments);
hipError_t hipModuleLaunchCooperativeKernelMultiDevice(hipFunctionLaunchParams* __launches, unsigned __count,
                                                       unsigned __flags);
hipError_t hipExtLaunchKernel(const void* __func, dim3 __grid_dim, dim3 __block_dim, void** __arguments,
                              size_t __shared_size, hipStream_t __stream, hipEvent_t __start, hipEvent_t __stop,
                              int __flags);
hipError_t hipLaunchKernelExC(const hipLaunchConfig_t* __config, const void* __func, void** __arguments);
hipError_t hipConfigureCall(dim3 __grid_dim, dim3 __block_dim, size_t __shared_size HIP_DEFAULT(0),
                            hipStream_t __stream HIP_DEFAULT(nullptr));
hipError_t hipSetupArgument(const void* __argument, size_t __size, size_t __offset);
hipError_t hipLaunchByPtr(const void* __func);

/* Modules */
hipError_t hipModuleLoad(hipModule_t* __module, const char* __path);
hipError_t hipModuleLoadData(hipModule_t* __module, const void* __image);
hipError_t hipModuleLoadDataEx(hipModule_t* __module, const void* __image, unsigned __option_count,
                               hipJitOption* __options, void** __option_values);
hipError_t hipModuleLoadFatBinary(hipModule_t* __module, const void* __fat_binary);
hipError_t hipModuleUnload(hipModule_t __module);
hipError_t hipModuleGetFunction(hipFunction_t* __function, hipModule_t __module, const char* __name);
hipError_t hipModuleGetFunctionCount(unsigned* __count, hipModule_t __module);
hipError_t hipModuleGetGlobal(hipDeviceptr_t* __pointer, size_t* __size, hipModule_t __module, const char* __name);
hipError_t hipGetFuncBySymbol(hipFunction_t* __function, const void* __func);
hipError_t hipModuleLaunchKernel(hipFunction_t __function, unsigned __grid_x, unsigned __grid_y, unsigned __grid_z,
                                 unsigned __block_x, unsigned __block_y, unsigned __block_z, unsigned __shared_size,
                                 hipStream_t __stream, void** __arguments, void** __extra);
hipError_t hipDrvLaunchKernelEx(const HIP_LAUNCH_CONFIG* __config, hipFunction_t __function, void** __arguments,
                                void** __extra);
/* Unlike every other launch, this one counts its grid in threads. */
hipError_t hipExtModuleLaunchKernel(hipFunction_t __function, uint32_t __threads_x, uint32_t __threads_y,
                                    uint32_t __threads_z, uint32_t __block_x, uint32_t __block_y, uint32_t __block_z,
                                    size_t __shared_size, hipStream_t __stream, void** __arguments, void** __extra,
                                    hipEvent_t __start HIP_DEFAULT(nullptr), hipEvent_t __stop HIP_DEFAULT(nullptr),
                                    uint32_t __flags HIP_DEFAULT(0));

/* Kernel attributes and occupancy */
const char* hipKernelNameRef(hipFunction_t __function);
const char* hipKernelNameRefByPtr(const void* __kernel, hipStream_t __stream);
hipError_t hipFuncGetAttributes(hipFuncAttributes* __attributes, const void* __func);
hipError_t hipFuncGetAttribute(int* __value, hipFunction_attribute __attr, hipFunction_t __function);
hipError_t hipFuncSetAttribute(const void* __func, hipFuncAttribute __attr, int __value);
hipError_t hipFuncSetCacheConfig(const void* __func, hipFuncCache_t __config);
hipError_t hipFuncSetSharedMemConfig(const void* __func, hipSharedMemConfig __config);
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* __blocks, const void* __func, int __block_size,
                                                        size_t __shared_size);
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* __blocks, const void* __func, int __block_size,
                                                                 size_t __shared_size, unsigned __flags);
hipError_t hipOccupancyMaxPotentialBlockSize(int* __grid_size, int* __block_size, const void* __func,
                                             size_t __shared_size HIP_DEFAULT(0),
                                             int __block_size_limit HIP_DEFAULT(0));
hipError_t hipOccupancyAvailableDynamicSMemPerBlock(size_t* __shared_size, const void* __func, int __blocks,
                                                    int __block_size);
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* __blocks, hipFunction_t __function, int __block_size,
                                                              size_t __shared_size);
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* __blocks, hipFunction_t __function,
                                                                       int __block_size, size_t __shared_size,
                                                                       unsigned __flags);
hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* __grid_size, int* __block_size, hipFunction_t __function,
                                                   size_t __shared_size, int __block_size_limit);
hipError_t hipModuleOccupancyMaxPotentialBlockSizeWithFlags(int* __grid_size, int* __block_size,
                                                            hipFunction_t __function, size_t __shared_size,
                                                            int __block_size_limit, unsigned __flags);

/* Libraries: modules that serve every device. A hipKernel_t can be cast to a hipFunction_t. */
hipError_t hipLibraryLoadData(hipLibrary_t* __library, const void* __image, hipJitOption* __jit_options,
                              void** __jit_values, unsigned __jit_count, hipLibraryOption* __options, void** __values,
                              unsigned __count);
hipError_t hipLibraryLoadFromFile(hipLibrary_t* __library, const char* __path, hipJitOption* __jit_options,
                                  void** __jit_values, unsigned __jit_count, hipLibraryOption* __options,
                                  void** __values, unsigned __count);
hipError_t hipLibraryUnload(hipLibrary_t __library);
hipError_t hipLibraryGetKernel(hipKernel_t* __kernel, hipLibrary_t __library, const char* __name);
hipError_t hipLibraryGetKernelCount(unsigned* __count, hipLibrary_t __library);
hipError_t hipLibraryEnumerateKernels(hipKernel_t* __kernels, unsigned __count, hipLibrary_t __library);
hipError_t hipKernelGetLibrary(hipLibrary_t* __library, hipKernel_t __kernel);
hipError_t hipKernelGetName(const char** __name, hipKernel_t __kernel);

/* Virtual memory */
hipError_t hipMemAddressReserve(void** __pointer, size_t __size, size_t __alignment, void* __wish,
                                unsigned long long __flags);
hipError_t hipMemAddressFree(void* __pointer, size_t __size);
hipError_t hipMemCreate(hipMemGenericAllocationHandle_t* __handle, size_t __size,
                        const hipMemAllocationProp* __properties, unsigned long long __flags);
hipError_t hipMemRelease(hipMemGenericAllocationHandle_t __handle);
hipError_t hipMemRetainAllocationHandle(hipMemGenericAllocationHandle_t* __handle, void* __pointer);
hipError_t hipMemGetAllocationGranularity(size_t* __granularity, const hipMemAllocationProp* __properties,
                                          hipMemAllocationGranularity_flags __which);
hipError_t hipMemGetAllocationPropertiesFromHandle(hipMemAllocationProp* __properties,
                                                   hipMemGenericAllocationHandle_t __handle);
hipError_t hipMemMap(void* __pointer, size_t __size, size_t __offset, hipMemGenericAllocationHandle_t __handle,
                     unsigned long long __flags);
hipError_t hipMemUnmap(void* __pointer, size_t __size);
hipError_t hipMemSetAccess(void* __pointer, size_t __size, const hipMemAccessDesc* __list, size_t __count);
hipError_t hipMemGetAccess(unsigned long long* __flags, const hipMemLocation* __location, void* __pointer);
hipError_t hipMemExportToShareableHandle(void* __descriptor, hipMemGenericAllocationHandle_t __handle,
                                         hipMemAllocationHandleType __type, unsigned long long __flags);
hipError_t hipMemImportFromShareableHandle(hipMemGenericAllocationHandle_t* __handle, void* __descriptor,
                                           hipMemAllocationHandleType __type);

/* Sharing with another process */
hipError_t hipIpcGetMemHandle(hipIpcMemHandle_t* __handle, void* __pointer);
hipError_t hipIpcOpenMemHandle(void** __pointer, hipIpcMemHandle_t __handle, unsigned __flags);
hipError_t hipIpcCloseMemHandle(void* __pointer);
hipError_t hipIpcGetEventHandle(hipIpcEventHandle_t* __handle, hipEvent_t __event);
hipError_t hipIpcOpenEventHandle(hipEvent_t* __event, hipIpcEventHandle_t __handle);

#include "detail/graph_calls.h"
#include "detail/texture_calls.h"
#include "detail/unsupported/calls.h"

#ifndef _WIN32
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#undef HIP_DEFAULT

#include "detail/api_overloads.h"

#endif
