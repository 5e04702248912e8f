// The twins that -fgpu-default-stream=per-thread calls, in which the null stream means the thread's own. Those that
// take no stream stand beside their originals.

#include "runtime/hip/entry.h"

namespace {

hipStream_t own(hipStream_t stream) { return stream ? stream : hipStreamPerThread; }

}  // namespace

HFB_EXPORT hipError_t hipEventRecord_spt(hipEvent_t event, hipStream_t stream) {
  return hipEventRecord(event, own(stream));
}

HFB_EXPORT hipError_t hipGetDriverEntryPoint_spt(const char* name, void** function, unsigned long long flags,
                                                 hipDriverEntryPointQueryResult* result) {
  return hipGetDriverEntryPoint(name, function, flags == hipEnableDefault ? hipEnablePerThreadDefaultStream : flags,
                                result);
}

HFB_EXPORT hipError_t hipGraphLaunch_spt(hipGraphExec_t exec, hipStream_t stream) {
  return hipGraphLaunch(exec, own(stream));
}

HFB_EXPORT hipError_t hipLaunchCooperativeKernel_spt(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                                     unsigned shared_size, hipStream_t stream) {
  return hipLaunchCooperativeKernel(kernel, grid, block, arguments, shared_size, own(stream));
}

HFB_EXPORT hipError_t hipLaunchHostFunc_spt(hipStream_t stream, hipHostFn_t function, void* data) {
  return hipLaunchHostFunc(own(stream), function, data);
}

HFB_EXPORT hipError_t hipLaunchKernel_spt(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                          size_t shared_size, hipStream_t stream) {
  return hipLaunchKernel(kernel, grid, block, arguments, shared_size, own(stream));
}

HFB_EXPORT hipError_t hipMemcpy2DAsync_spt(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                                           size_t height, hipMemcpyKind kind, hipStream_t stream) {
  return hipMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, own(stream));
}

HFB_EXPORT hipError_t hipMemcpy2DFromArrayAsync_spt(void* to, size_t pitch, hipArray_const_t from, size_t x, size_t y,
                                                    size_t width, size_t height, hipMemcpyKind kind,
                                                    hipStream_t stream) {
  return hipMemcpy2DFromArrayAsync(to, pitch, from, x, y, width, height, kind, own(stream));
}

HFB_EXPORT hipError_t hipMemcpy2DToArrayAsync_spt(hipArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                                  size_t width, size_t height, hipMemcpyKind kind, hipStream_t stream) {
  return hipMemcpy2DToArrayAsync(to, x, y, from, pitch, width, height, kind, own(stream));
}

HFB_EXPORT hipError_t hipMemcpy3DAsync_spt(const hipMemcpy3DParms* parameters, hipStream_t stream) {
  return hipMemcpy3DAsync(parameters, own(stream));
}

HFB_EXPORT hipError_t hipMemcpyAsync_spt(void* to, const void* from, size_t size, hipMemcpyKind kind,
                                         hipStream_t stream) {
  return hipMemcpyAsync(to, from, size, kind, own(stream));
}

HFB_EXPORT hipError_t hipMemcpyFromSymbolAsync_spt(void* to, const void* symbol, size_t size, size_t offset,
                                                   hipMemcpyKind kind, hipStream_t stream) {
  return hipMemcpyFromSymbolAsync(to, symbol, size, offset, kind, own(stream));
}

HFB_EXPORT hipError_t hipMemcpyToSymbolAsync_spt(const void* symbol, const void* from, size_t size, size_t offset,
                                                 hipMemcpyKind kind, hipStream_t stream) {
  return hipMemcpyToSymbolAsync(symbol, from, size, offset, kind, own(stream));
}

HFB_EXPORT hipError_t hipMemset2DAsync_spt(void* to, size_t pitch, int value, size_t width, size_t height,
                                           hipStream_t stream) {
  return hipMemset2DAsync(to, pitch, value, width, height, own(stream));
}

HFB_EXPORT hipError_t hipMemset3DAsync_spt(hipPitchedPtr to, int value, hipExtent extent, hipStream_t stream) {
  return hipMemset3DAsync(to, value, extent, own(stream));
}

HFB_EXPORT hipError_t hipMemsetAsync_spt(void* to, int value, size_t size, hipStream_t stream) {
  return hipMemsetAsync(to, value, size, own(stream));
}

HFB_EXPORT hipError_t hipStreamAddCallback_spt(hipStream_t stream, hipStreamCallback_t callback, void* data,
                                               unsigned flags) {
  return hipStreamAddCallback(own(stream), callback, data, flags);
}

HFB_EXPORT hipError_t hipStreamBeginCapture_spt(hipStream_t stream, hipStreamCaptureMode mode) {
  return hipStreamBeginCapture(own(stream), mode);
}

HFB_EXPORT hipError_t hipStreamEndCapture_spt(hipStream_t stream, hipGraph_t* graph) {
  return hipStreamEndCapture(own(stream), graph);
}

HFB_EXPORT hipError_t hipStreamGetCaptureInfo_spt(hipStream_t stream, hipStreamCaptureStatus* status,
                                                  unsigned long long* id) {
  return hipStreamGetCaptureInfo(own(stream), status, id);
}

HFB_EXPORT hipError_t hipStreamGetCaptureInfo_v2_spt(hipStream_t stream, hipStreamCaptureStatus* status,
                                                     unsigned long long* id, hipGraph_t* graph,
                                                     const hipGraphNode_t** last_nodes, size_t* last_count) {
  return hipStreamGetCaptureInfo_v2(own(stream), status, id, graph, last_nodes, last_count);
}

HFB_EXPORT hipError_t hipStreamGetFlags_spt(hipStream_t stream, unsigned* flags) {
  return hipStreamGetFlags(own(stream), flags);
}

HFB_EXPORT hipError_t hipStreamGetPriority_spt(hipStream_t stream, int* priority) {
  return hipStreamGetPriority(own(stream), priority);
}

HFB_EXPORT hipError_t hipStreamIsCapturing_spt(hipStream_t stream, hipStreamCaptureStatus* status) {
  return hipStreamIsCapturing(own(stream), status);
}

HFB_EXPORT hipError_t hipStreamQuery_spt(hipStream_t stream) { return hipStreamQuery(own(stream)); }

HFB_EXPORT hipError_t hipStreamSynchronize_spt(hipStream_t stream) { return hipStreamSynchronize(own(stream)); }

HFB_EXPORT hipError_t hipStreamWaitEvent_spt(hipStream_t stream, hipEvent_t event, unsigned flags) {
  return hipStreamWaitEvent(own(stream), event, flags);
}
