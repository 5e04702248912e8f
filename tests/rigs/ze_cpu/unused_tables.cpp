// The loader refuses a driver that lacks any of these functions. It answers a call through an empty table itself.
#include <level_zero/ze_api.h>

#define HFB_EMPTY_TABLE(prefix, Name)                                                             \
  extern "C" ZE_DLLEXPORT ze_result_t prefix##Get##Name##ProcAddrTable(ze_api_version_t, void*) { \
    return ZE_RESULT_SUCCESS;                                                                     \
  }

HFB_EMPTY_TABLE(ze, CommandQueue)
HFB_EMPTY_TABLE(ze, Fence)
HFB_EMPTY_TABLE(ze, Image)
HFB_EMPTY_TABLE(ze, PhysicalMem)
HFB_EMPTY_TABLE(ze, Sampler)
HFB_EMPTY_TABLE(ze, VirtualMem)

HFB_EMPTY_TABLE(zet, CommandList)
HFB_EMPTY_TABLE(zet, Context)
HFB_EMPTY_TABLE(zet, Debug)
HFB_EMPTY_TABLE(zet, Device)
HFB_EMPTY_TABLE(zet, Kernel)
HFB_EMPTY_TABLE(zet, Metric)
HFB_EMPTY_TABLE(zet, MetricGroup)
HFB_EMPTY_TABLE(zet, MetricQuery)
HFB_EMPTY_TABLE(zet, MetricQueryPool)
HFB_EMPTY_TABLE(zet, MetricStreamer)
HFB_EMPTY_TABLE(zet, Module)
HFB_EMPTY_TABLE(zet, TracerExp)

HFB_EMPTY_TABLE(zes, Device)
HFB_EMPTY_TABLE(zes, Diagnostics)
HFB_EMPTY_TABLE(zes, Driver)
HFB_EMPTY_TABLE(zes, Engine)
HFB_EMPTY_TABLE(zes, FabricPort)
HFB_EMPTY_TABLE(zes, Fan)
HFB_EMPTY_TABLE(zes, Firmware)
HFB_EMPTY_TABLE(zes, Frequency)
HFB_EMPTY_TABLE(zes, Led)
HFB_EMPTY_TABLE(zes, Memory)
HFB_EMPTY_TABLE(zes, PerformanceFactor)
HFB_EMPTY_TABLE(zes, Power)
HFB_EMPTY_TABLE(zes, Psu)
HFB_EMPTY_TABLE(zes, Ras)
HFB_EMPTY_TABLE(zes, Scheduler)
HFB_EMPTY_TABLE(zes, Standby)
HFB_EMPTY_TABLE(zes, Temperature)
