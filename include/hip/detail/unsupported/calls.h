/* Calls that return hipErrorNotSupported. They are declared so that a source which names one on a path that it never
 * takes still builds. This is a part of hip_runtime_api.h. */
#ifndef HIP_DETAIL_UNSUPPORTED_CALLS_H
#define HIP_DETAIL_UNSUPPORTED_CALLS_H

/* Devices, contexts and streams */
hipError_t hipSetValidDevices(int* __devices, int __count);
hipError_t hipCtxGetApiVersion(hipCtx_t __context, unsigned* __version);
hipError_t hipCtxGetCacheConfig(hipFuncCache_t* __config);
hipError_t hipCtxSetCacheConfig(hipFuncCache_t __config);
hipError_t hipCtxGetSharedMemConfig(hipSharedMemConfig* __config);
hipError_t hipCtxSetSharedMemConfig(hipSharedMemConfig __config);
hipError_t hipCtxEnablePeerAccess(hipCtx_t __peer, unsigned __flags);
hipError_t hipCtxDisablePeerAccess(hipCtx_t __peer);
hipError_t hipStreamGetAttribute(hipStream_t __stream, hipStreamAttrID __which, hipStreamAttrValue* __value);
hipError_t hipStreamSetAttribute(hipStream_t __stream, hipStreamAttrID __which, const hipStreamAttrValue* __value);
hipError_t hipStreamCopyAttributes(hipStream_t __to, hipStream_t __from);

/* Memory */
hipError_t hipMemcpy3DPeer(hipMemcpy3DPeerParms* __copy);
hipError_t hipMemcpy3DPeerAsync(hipMemcpy3DPeerParms* __copy, hipStream_t __stream HIP_DEFAULT(0));
hipError_t hipMemcpy3DBatchAsync(size_t __count, hipMemcpy3DBatchOp* __copies, size_t* __failed,
                                 unsigned long long __flags, hipStream_t __stream HIP_DEFAULT(0));
hipError_t hipMemGetHandleForAddressRange(void* __handle, hipDeviceptr_t __pointer, size_t __size,
                                          hipMemRangeHandleType __type, unsigned long long __flags);
hipError_t hipMemMapArrayAsync(hipArrayMapInfo* __list, unsigned __count, hipStream_t __stream);
hipError_t hipMemPoolExportToShareableHandle(void* __handle, hipMemPool_t __pool, hipMemAllocationHandleType __type,
                                             unsigned __flags);
hipError_t hipMemPoolImportFromShareableHandle(hipMemPool_t* __pool, void* __handle, hipMemAllocationHandleType __type,
                                               unsigned __flags);
hipError_t hipMemPoolExportPointer(hipMemPoolPtrExportData* __handle, void* __pointer);
hipError_t hipMemPoolImportPointer(void** __pointer, hipMemPool_t __pool, hipMemPoolPtrExportData* __handle);

/* Mipmapped arrays */
hipError_t hipMallocMipmappedArray(hipMipmappedArray_t* __array, const hipChannelFormatDesc* __format,
                                   hipExtent __extent, unsigned __levels, unsigned __flags HIP_DEFAULT(0));
hipError_t hipFreeMipmappedArray(hipMipmappedArray_t __array);
hipError_t hipGetMipmappedArrayLevel(hipArray_t* __result, hipMipmappedArray_const_t __array, unsigned __level);
hipError_t hipMipmappedArrayCreate(hipMipmappedArray_t* __array, HIP_ARRAY3D_DESCRIPTOR* __description,
                                   unsigned __levels);
hipError_t hipMipmappedArrayDestroy(hipMipmappedArray_t __array);
hipError_t hipMipmappedArrayGetLevel(hipArray_t* __result, hipMipmappedArray_t __array, unsigned __level);
hipError_t hipBindTextureToMipmappedArray(const textureReference* __texture, hipMipmappedArray_const_t __array,
                                          const hipChannelFormatDesc* __format);
hipError_t hipTexRefGetMipMappedArray(hipMipmappedArray_t* __array, const textureReference* __texture);
hipError_t hipTexRefSetMipmappedArray(textureReference* __texture, hipMipmappedArray_t __array, unsigned __flags);

/* Linking */
hipError_t hipLinkCreate(unsigned __option_count, hipJitOption* __options, void** __option_values,
                         hipLinkState_t* __link);
hipError_t hipLinkAddData(hipLinkState_t __link, hipJitInputType __type, void* __data, size_t __size,
                          const char* __name, unsigned __option_count, hipJitOption* __options, void** __option_values);
hipError_t hipLinkAddFile(hipLinkState_t __link, hipJitInputType __type, const char* __path, unsigned __option_count,
                          hipJitOption* __options, void** __option_values);
hipError_t hipLinkComplete(hipLinkState_t __link, void** __image, size_t* __size);
hipError_t hipLinkDestroy(hipLinkState_t __link);

/* Other APIs */
hipError_t hipImportExternalMemory(hipExternalMemory_t* __memory, const hipExternalMemoryHandleDesc* __description);
hipError_t hipExternalMemoryGetMappedBuffer(void** __pointer, hipExternalMemory_t __memory,
                                            const hipExternalMemoryBufferDesc* __part);
hipError_t hipDestroyExternalMemory(hipExternalMemory_t __memory);
hipError_t hipImportExternalSemaphore(hipExternalSemaphore_t* __semaphore,
                                      const hipExternalSemaphoreHandleDesc* __description);
hipError_t hipSignalExternalSemaphoresAsync(const hipExternalSemaphore_t* __semaphores,
                                            const hipExternalSemaphoreSignalParams* __parameters, unsigned __count,
                                            hipStream_t __stream);
hipError_t hipWaitExternalSemaphoresAsync(const hipExternalSemaphore_t* __semaphores,
                                          const hipExternalSemaphoreWaitParams* __parameters, unsigned __count,
                                          hipStream_t __stream);
hipError_t hipDestroyExternalSemaphore(hipExternalSemaphore_t __semaphore);
hipError_t hipGraphAddExternalSemaphoresSignalNode(hipGraphNode_t* __node, hipGraph_t __graph,
                                                   const hipGraphNode_t* __dependencies, size_t __count,
                                                   const hipExternalSemaphoreSignalNodeParams* __parameters);
hipError_t hipGraphExternalSemaphoresSignalNodeGetParams(hipGraphNode_t __node,
                                                         hipExternalSemaphoreSignalNodeParams* __parameters);
hipError_t hipGraphExternalSemaphoresSignalNodeSetParams(hipGraphNode_t __node,
                                                         const hipExternalSemaphoreSignalNodeParams* __parameters);
hipError_t hipGraphExecExternalSemaphoresSignalNodeSetParams(hipGraphExec_t __exec, hipGraphNode_t __node,
                                                             const hipExternalSemaphoreSignalNodeParams* __parameters);
hipError_t hipGraphAddExternalSemaphoresWaitNode(hipGraphNode_t* __node, hipGraph_t __graph,
                                                 const hipGraphNode_t* __dependencies, size_t __count,
                                                 const hipExternalSemaphoreWaitNodeParams* __parameters);
hipError_t hipGraphExternalSemaphoresWaitNodeGetParams(hipGraphNode_t __node,
                                                       hipExternalSemaphoreWaitNodeParams* __parameters);
hipError_t hipGraphExternalSemaphoresWaitNodeSetParams(hipGraphNode_t __node,
                                                       const hipExternalSemaphoreWaitNodeParams* __parameters);
hipError_t hipGraphExecExternalSemaphoresWaitNodeSetParams(hipGraphExec_t __exec, hipGraphNode_t __node,
                                                           const hipExternalSemaphoreWaitNodeParams* __parameters);
hipError_t hipGraphicsMapResources(int __count, hipGraphicsResource_t* __resources,
                                   hipStream_t __stream HIP_DEFAULT(0));
hipError_t hipGraphicsUnmapResources(int __count, hipGraphicsResource_t* __resources,
                                     hipStream_t __stream HIP_DEFAULT(0));
hipError_t hipGraphicsResourceGetMappedPointer(void** __pointer, size_t* __size, hipGraphicsResource_t __resource);
hipError_t hipGraphicsSubResourceGetMappedArray(hipArray_t* __array, hipGraphicsResource_t __resource, unsigned __index,
                                                unsigned __level);
hipError_t hipGraphicsUnregisterResource(hipGraphicsResource_t __resource);

#endif
