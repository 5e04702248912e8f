// What ROCr 5.7 to 6.1 import beyond 5.2's needs. The thunk's header of 5.2 does not declare these and later ones
// declare different subsets, so this file takes only the types from it.
#if __has_include(<hsakmt/hsakmttypes.h>)
#include <hsakmt/hsakmttypes.h>
#else
#include <hsakmttypes.h>
#endif

#include "tests/rigs/amd_gpu/gpu_info.h"
#include "tests/rigs/amd_gpu/topology.h"

using namespace hfb::sim;

#pragma GCC visibility push(default)
extern "C" {

HSAKMT_STATUS hsaKmtWaitOnEvent(HsaEvent* event, HSAuint32 milliseconds);
HSAKMT_STATUS hsaKmtWaitOnMultipleEvents(HsaEvent* events[], HSAuint32 count, bool for_all, HSAuint32 milliseconds);

// The driver's version that we report is older than the ages of events, so ROCr does not rely on them.
HSAKMT_STATUS hsaKmtWaitOnEvent_Ext(HsaEvent* event, HSAuint32 milliseconds, u64*) {
  return hsaKmtWaitOnEvent(event, milliseconds);
}

HSAKMT_STATUS hsaKmtWaitOnMultipleEvents_Ext(HsaEvent* events[], HSAuint32 count, bool for_all, HSAuint32 milliseconds,
                                             u64*) {
  return hsaKmtWaitOnMultipleEvents(events, count, for_all, milliseconds);
}

HSAKMT_STATUS hsaKmtGetRuntimeCapabilities(HSAuint32* capabilities) {
  *capabilities = 0;
  return HSAKMT_STATUS_SUCCESS;
}

// ROCr gives the handle only to libdrm, whose one call at start-up is answered here. It is the node's number.
HSAKMT_STATUS hsaKmtGetAMDGPUDeviceHandle(HSAuint32 node, void** handle) {
  *handle = reinterpret_cast<void*>(Address{node});
  return HSAKMT_STATUS_SUCCESS;
}

int amdgpu_query_gpu_info(void* handle, GpuInfo* info) {
  *info = gpu_info_of(static_cast<Node>(reinterpret_cast<Address>(handle)));
  return 0;
}

// Exported buffers, debuggers, counters, the address sanitizer and the system's monitor are not modelled.
HSAKMT_STATUS hsaKmtExportDMABufHandle(void*, HSAuint64, int*, HSAuint64*) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtDbgEnable(void**, HSAuint32*) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtDbgDisable() { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtDbgGetDeviceData(void**, HSAuint32*, HSAuint32*) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtDbgGetQueueData(void**, HSAuint32*, HSAuint32*, bool) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtSPMAcquire(HSAuint32) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtSPMRelease(HSAuint32) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtSPMSetDestBuffer(HSAuint32, HSAuint32, HSAuint32*, HSAuint32*, void*, bool*) {
  return HSAKMT_STATUS_NOT_SUPPORTED;
}
HSAKMT_STATUS hsaKmtReplaceAsanHeaderPage(void*) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtReturnAsanHeaderPage(void*) { return HSAKMT_STATUS_NOT_SUPPORTED; }
HSAKMT_STATUS hsaKmtOpenSMI(HSAuint32, int*) { return HSAKMT_STATUS_NOT_SUPPORTED; }

}  // extern "C"
#pragma GCC visibility pop
