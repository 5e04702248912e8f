/* The graph calls. This is a part of hip_runtime_api.h, which gives them their linkage. */
#ifndef HIP_DETAIL_GRAPH_CALLS_H
#define HIP_DETAIL_GRAPH_CALLS_H

/* Capturing a stream's commands into a graph */
hipError_t hipStreamBeginCapture(hipStream_t __stream, hipStreamCaptureMode __mode);
hipError_t hipStreamBeginCaptureToGraph(hipStream_t __stream, hipGraph_t __graph, const hipGraphNode_t* __after,
                                        const hipGraphEdgeData* __edge_data, size_t __after_count,
                                        hipStreamCaptureMode __mode);
hipError_t hipStreamEndCapture(hipStream_t __stream, hipGraph_t* __graph);
hipError_t hipStreamIsCapturing(hipStream_t __stream, hipStreamCaptureStatus* __status);
hipError_t hipStreamGetCaptureInfo(hipStream_t __stream, hipStreamCaptureStatus* __status, unsigned long long* __id);
hipError_t hipStreamGetCaptureInfo_v2(hipStream_t __stream, hipStreamCaptureStatus* __status,
                                      unsigned long long* __id HIP_DEFAULT(nullptr),
                                      hipGraph_t* __graph HIP_DEFAULT(nullptr),
                                      const hipGraphNode_t** __last_nodes HIP_DEFAULT(nullptr),
                                      size_t* __last_count HIP_DEFAULT(nullptr));
hipError_t hipStreamUpdateCaptureDependencies(hipStream_t __stream, hipGraphNode_t* __nodes, size_t __count,
                                              unsigned __flags HIP_DEFAULT(0));
hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* __mode);

/* Graphs and their edges */
hipError_t hipGraphCreate(hipGraph_t* __graph, unsigned __flags);
hipError_t hipGraphDestroy(hipGraph_t __graph);
hipError_t hipGraphClone(hipGraph_t* __clone, hipGraph_t __graph);
hipError_t hipGraphNodeFindInClone(hipGraphNode_t* __node, hipGraphNode_t __original, hipGraph_t __clone);
hipError_t hipGraphAddDependencies(hipGraph_t __graph, const hipGraphNode_t* __from, const hipGraphNode_t* __to,
                                   size_t __count);
hipError_t hipGraphRemoveDependencies(hipGraph_t __graph, const hipGraphNode_t* __from, const hipGraphNode_t* __to,
                                      size_t __count);
hipError_t hipGraphGetEdges(hipGraph_t __graph, hipGraphNode_t* __from, hipGraphNode_t* __to, size_t* __count);
hipError_t hipGraphGetNodes(hipGraph_t __graph, hipGraphNode_t* __nodes, size_t* __count);
hipError_t hipGraphGetRootNodes(hipGraph_t __graph, hipGraphNode_t* __nodes, size_t* __count);
hipError_t hipGraphNodeGetDependencies(hipGraphNode_t __node, hipGraphNode_t* __nodes, size_t* __count);
hipError_t hipGraphNodeGetDependentNodes(hipGraphNode_t __node, hipGraphNode_t* __nodes, size_t* __count);
hipError_t hipGraphNodeGetType(hipGraphNode_t __node, hipGraphNodeType* __type);
hipError_t hipGraphDestroyNode(hipGraphNode_t __node);
hipError_t hipGraphDebugDotPrint(hipGraph_t __graph, const char* __path, unsigned __flags);

/* Each kind of node: adding one, reading it, and changing it in a graph or in an executable graph */
hipError_t hipGraphAddNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                           size_t __after_count, hipGraphNodeParams* __params);
hipError_t hipGraphNodeSetParams(hipGraphNode_t __node, hipGraphNodeParams* __params);
hipError_t hipGraphExecNodeSetParams(hipGraphExec_t __exec, hipGraphNode_t __node, hipGraphNodeParams* __params);
hipError_t hipGraphAddEmptyNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                size_t __after_count);
hipError_t hipGraphAddKernelNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                 size_t __after_count, const hipKernelNodeParams* __params);
hipError_t hipGraphKernelNodeGetParams(hipGraphNode_t __node, hipKernelNodeParams* __params);
hipError_t hipGraphKernelNodeSetParams(hipGraphNode_t __node, const hipKernelNodeParams* __params);
hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t __exec, hipGraphNode_t __node,
                                           const hipKernelNodeParams* __params);
hipError_t hipGraphKernelNodeGetAttribute(hipGraphNode_t __node, hipLaunchAttributeID __attr,
                                          hipLaunchAttributeValue* __value);
hipError_t hipGraphKernelNodeSetAttribute(hipGraphNode_t __node, hipLaunchAttributeID __attr,
                                          const hipLaunchAttributeValue* __value);
hipError_t hipGraphKernelNodeCopyAttributes(hipGraphNode_t __from, hipGraphNode_t __to);
hipError_t hipGraphAddMemcpyNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                 size_t __after_count, const hipMemcpy3DParms* __params);
hipError_t hipGraphMemcpyNodeGetParams(hipGraphNode_t __node, hipMemcpy3DParms* __params);
hipError_t hipGraphMemcpyNodeSetParams(hipGraphNode_t __node, const hipMemcpy3DParms* __params);
hipError_t hipGraphExecMemcpyNodeSetParams(hipGraphExec_t __exec, hipGraphNode_t __node, hipMemcpy3DParms* __params);
hipError_t hipGraphAddMemcpyNode1D(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                   size_t __after_count, void* __to, const void* __from, size_t __size,
                                   hipMemcpyKind __kind);
hipError_t hipGraphMemcpyNodeSetParams1D(hipGraphNode_t __node, void* __to, const void* __from, size_t __size,
                                         hipMemcpyKind __kind);
hipError_t hipGraphExecMemcpyNodeSetParams1D(hipGraphExec_t __exec, hipGraphNode_t __node, void* __to,
                                             const void* __from, size_t __size, hipMemcpyKind __kind);
hipError_t hipGraphAddMemcpyNodeFromSymbol(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                           size_t __after_count, void* __to, const void* __symbol, size_t __size,
                                           size_t __offset, hipMemcpyKind __kind);
hipError_t hipGraphMemcpyNodeSetParamsFromSymbol(hipGraphNode_t __node, void* __to, const void* __symbol, size_t __size,
                                                 size_t __offset, hipMemcpyKind __kind);
hipError_t hipGraphExecMemcpyNodeSetParamsFromSymbol(hipGraphExec_t __exec, hipGraphNode_t __node, void* __to,
                                                     const void* __symbol, size_t __size, size_t __offset,
                                                     hipMemcpyKind __kind);
hipError_t hipGraphAddMemcpyNodeToSymbol(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                         size_t __after_count, const void* __symbol, const void* __from, size_t __size,
                                         size_t __offset, hipMemcpyKind __kind);
hipError_t hipGraphMemcpyNodeSetParamsToSymbol(hipGraphNode_t __node, const void* __symbol, const void* __from,
                                               size_t __size, size_t __offset, hipMemcpyKind __kind);
hipError_t hipGraphExecMemcpyNodeSetParamsToSymbol(hipGraphExec_t __exec, hipGraphNode_t __node, const void* __symbol,
                                                   const void* __from, size_t __size, size_t __offset,
                                                   hipMemcpyKind __kind);
hipError_t hipGraphAddMemsetNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                 size_t __after_count, const hipMemsetParams* __params);
hipError_t hipGraphMemsetNodeGetParams(hipGraphNode_t __node, hipMemsetParams* __params);
hipError_t hipGraphMemsetNodeSetParams(hipGraphNode_t __node, const hipMemsetParams* __params);
hipError_t hipGraphExecMemsetNodeSetParams(hipGraphExec_t __exec, hipGraphNode_t __node,
                                           const hipMemsetParams* __params);
hipError_t hipGraphAddHostNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                               size_t __after_count, const hipHostNodeParams* __params);
hipError_t hipGraphHostNodeGetParams(hipGraphNode_t __node, hipHostNodeParams* __params);
hipError_t hipGraphHostNodeSetParams(hipGraphNode_t __node, const hipHostNodeParams* __params);
hipError_t hipGraphExecHostNodeSetParams(hipGraphExec_t __exec, hipGraphNode_t __node,
                                         const hipHostNodeParams* __params);
hipError_t hipGraphAddEventRecordNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                      size_t __after_count, hipEvent_t __evt);
hipError_t hipGraphEventRecordNodeGetEvent(hipGraphNode_t __node, hipEvent_t* __evt);
hipError_t hipGraphEventRecordNodeSetEvent(hipGraphNode_t __node, hipEvent_t __evt);
hipError_t hipGraphExecEventRecordNodeSetEvent(hipGraphExec_t __exec, hipGraphNode_t __node, hipEvent_t __evt);
hipError_t hipGraphAddEventWaitNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                    size_t __after_count, hipEvent_t __evt);
hipError_t hipGraphEventWaitNodeGetEvent(hipGraphNode_t __node, hipEvent_t* __evt);
hipError_t hipGraphEventWaitNodeSetEvent(hipGraphNode_t __node, hipEvent_t __evt);
hipError_t hipGraphExecEventWaitNodeSetEvent(hipGraphExec_t __exec, hipGraphNode_t __node, hipEvent_t __evt);
hipError_t hipGraphAddChildGraphNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                     size_t __after_count, hipGraph_t __child);
hipError_t hipGraphChildGraphNodeGetGraph(hipGraphNode_t __node, hipGraph_t* __child);
hipError_t hipGraphExecChildGraphNodeSetParams(hipGraphExec_t __exec, hipGraphNode_t __node, hipGraph_t __child);
hipError_t hipGraphAddMemAllocNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                   size_t __after_count, hipMemAllocNodeParams* __params);
hipError_t hipGraphMemAllocNodeGetParams(hipGraphNode_t __node, hipMemAllocNodeParams* __params);
hipError_t hipGraphAddBatchMemOpNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                     size_t __after_count, const hipBatchMemOpNodeParams* __parameters);
hipError_t hipGraphBatchMemOpNodeGetParams(hipGraphNode_t __node, hipBatchMemOpNodeParams* __parameters);
hipError_t hipGraphBatchMemOpNodeSetParams(hipGraphNode_t __node, hipBatchMemOpNodeParams* __parameters);
hipError_t hipGraphExecBatchMemOpNodeSetParams(hipGraphExec_t __exec, hipGraphNode_t __node,
                                               const hipBatchMemOpNodeParams* __parameters);
hipError_t hipGraphAddMemFreeNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                  size_t __after_count, void* __pointer);
hipError_t hipGraphMemFreeNodeGetParams(hipGraphNode_t __node, void* __pointer);

/* Executable graphs */
hipError_t hipGraphInstantiate(hipGraphExec_t* __exec, hipGraph_t __graph, hipGraphNode_t* __bad_node, char* __log,
                               size_t __log_size);
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* __exec, hipGraph_t __graph, unsigned long long __flags);
hipError_t hipGraphInstantiateWithParams(hipGraphExec_t* __exec, hipGraph_t __graph,
                                         hipGraphInstantiateParams* __params);
hipError_t hipGraphExecGetFlags(hipGraphExec_t __exec, unsigned long long* __flags);
hipError_t hipGraphExecUpdate(hipGraphExec_t __exec, hipGraph_t __graph, hipGraphNode_t* __bad_node,
                              hipGraphExecUpdateResult* __result);
hipError_t hipGraphNodeGetEnabled(hipGraphExec_t __exec, hipGraphNode_t __node, unsigned* __is_enabled);
hipError_t hipGraphNodeSetEnabled(hipGraphExec_t __exec, hipGraphNode_t __node, unsigned __is_enabled);
hipError_t hipGraphUpload(hipGraphExec_t __exec, hipStream_t __stream);
hipError_t hipGraphLaunch(hipGraphExec_t __exec, hipStream_t __stream);
hipError_t hipGraphExecDestroy(hipGraphExec_t __exec);

/* The memory of allocation nodes */
hipError_t hipDeviceGetGraphMemAttribute(int __device, hipGraphMemAttributeType __attr, void* __value);
hipError_t hipDeviceSetGraphMemAttribute(int __device, hipGraphMemAttributeType __attr, void* __value);
hipError_t hipDeviceGraphMemTrim(int __device);

/* The driver's forms of some nodes */
hipError_t hipDrvGraphAddMemcpyNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                    size_t __after_count, const HIP_MEMCPY3D* __parameters, hipCtx_t __context);
hipError_t hipDrvGraphMemcpyNodeGetParams(hipGraphNode_t __node, HIP_MEMCPY3D* __parameters);
hipError_t hipDrvGraphMemcpyNodeSetParams(hipGraphNode_t __node, const HIP_MEMCPY3D* __parameters);
hipError_t hipDrvGraphExecMemcpyNodeSetParams(hipGraphExec_t __exec, hipGraphNode_t __node,
                                              const HIP_MEMCPY3D* __parameters, hipCtx_t __context);
hipError_t hipDrvGraphAddMemsetNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                    size_t __after_count, const hipMemsetParams* __parameters, hipCtx_t __context);
hipError_t hipDrvGraphExecMemsetNodeSetParams(hipGraphExec_t __exec, hipGraphNode_t __node,
                                              const hipMemsetParams* __parameters, hipCtx_t __context);
hipError_t hipDrvGraphAddMemFreeNode(hipGraphNode_t* __node, hipGraph_t __graph, const hipGraphNode_t* __after,
                                     size_t __after_count, hipDeviceptr_t __pointer);

/* A program's own objects, which a graph can keep alive */
hipError_t hipUserObjectCreate(hipUserObject_t* __object, void* __data, hipHostFn_t __destroy, unsigned __count,
                               unsigned __flags);
hipError_t hipUserObjectRetain(hipUserObject_t __object, unsigned __count HIP_DEFAULT(1));
hipError_t hipUserObjectRelease(hipUserObject_t __object, unsigned __count HIP_DEFAULT(1));
hipError_t hipGraphRetainUserObject(hipGraph_t __graph, hipUserObject_t __object, unsigned __count HIP_DEFAULT(1),
                                    unsigned __flags HIP_DEFAULT(0));
hipError_t hipGraphReleaseUserObject(hipGraph_t __graph, hipUserObject_t __object, unsigned __count HIP_DEFAULT(1));

#endif
