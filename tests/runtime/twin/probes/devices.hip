// Choosing a device, its settings, contexts and peers; errors; and the calls that need no device.

#include <dlfcn.h>

#include <thread>

#include "probe.h"

extern "C" {
const char* hipGetCmdName(unsigned);
const char* amd_dbgapi_get_build_name();
const char* amd_dbgapi_get_git_hash();
size_t amd_dbgapi_get_build_id();
void __hipGetPCH(const char**, unsigned*);
float __gnu_h2f_ieee(unsigned short);
unsigned short __gnu_f2h_ieee(float);
}

namespace {

void probe_selection() {
  PROBE(hipInit, "flags 0", 0);
  PROBE(hipInit, "unknown flag", kUnknownFlag);
  const auto query = [](auto probe) {
    probe("result", out<int>());
    probe("no result", nullptr);
  };
  query(CALL(hipGetDeviceCount));
  query(CALL(hipGetDevice));
  query(CALL(hipCtxGetDevice));
  const auto version = [](auto probe) {
    int* number = ignored<int>();
    add_result([number] { return text_of(*number / 100'000); });
    probe("without the patch", number);
    probe("no result", nullptr);
  };
  version(CALL(hipDriverGetVersion));
  version(CALL(hipRuntimeGetVersion));
  PROBE(hipDeviceGet, "device 1", out<int>(), 1);
  PROBE(hipDeviceGet, "no result", nullptr, 0);
  PROBE(hipSetDevice, "device 1", 1);
  for (const auto [what, device] : kBadDevices) {
    PROBE(hipDeviceGet, what, out<int>(), device);
    PROBE(hipSetDevice, what, device);
  }
  PROBE(hipGetDevice, "after a failed change", out<int>());
  std::thread([] { PROBE(hipGetDevice, "on a new thread", out<int>()); }).join();
  must(hipSetDevice(0));
}

void probe_settings() {
  PROBE(hipGetDeviceFlags, "at first", out<unsigned>());
  PROBE(hipGetDeviceFlags, "no result", nullptr);
  for (const unsigned flags : {1U, 2U, 3U, 4U, 7U, 8U, 0x14U, kUnknownFlag, 0U}) {
    PROBE(hipSetDeviceFlags, "flags " + text_of(flags), flags);
    PROBE(hipGetDeviceFlags, "after flags " + text_of(flags), out<unsigned>());
  }
  for (const int config : {0, 2, 3, 4}) {
    PROBE(hipDeviceSetCacheConfig, text_of(config), static_cast<hipFuncCache_t>(config));
    PROBE(hipDeviceGetCacheConfig, "after " + text_of(config), out<hipFuncCache_t>());
    PROBE(hipDeviceSetSharedMemConfig, text_of(config), static_cast<hipSharedMemConfig>(config));
    PROBE(hipDeviceGetSharedMemConfig, "after " + text_of(config), out<hipSharedMemConfig>());
  }
  PROBE(hipDeviceGetCacheConfig, "no result", nullptr);
  PROBE(hipDeviceGetSharedMemConfig, "no result", nullptr);
}

void probe_primary_contexts() {
  PROBE(hipDevicePrimaryCtxGetState, "unused", 1, out<unsigned>(), out<int>());
  PROBE(hipDevicePrimaryCtxSetFlags, "unused", 1, hipDeviceScheduleSpin);
  PROBE(hipDevicePrimaryCtxRetain, "device 1", out<hipCtx_t>(), 1);
  PROBE(hipDevicePrimaryCtxRetain, "no result", nullptr, 1);
  PROBE(hipDevicePrimaryCtxGetState, "retained", 1, ignored<unsigned>(), out<int>());
  PROBE(hipDevicePrimaryCtxRelease, "device 1", 1);
  must(hipMalloc(ignored<void*>(), kSize));
  PROBE(hipDevicePrimaryCtxGetState, "used", 0, out<unsigned>(), out<int>());
  PROBE(hipDevicePrimaryCtxGetState, "no result", 0, nullptr, nullptr);
  PROBE(hipDevicePrimaryCtxReset, "device 1", 1);
  for (const auto [what, device] : kBadDevices) {
    PROBE(hipDevicePrimaryCtxGetState, what, device, out<unsigned>(), out<int>());
    PROBE(hipDevicePrimaryCtxSetFlags, what, device, 0);
    PROBE(hipDevicePrimaryCtxRetain, what, out<hipCtx_t>(), device);
    PROBE(hipDevicePrimaryCtxRelease, what, device);
    PROBE(hipDevicePrimaryCtxReset, what, device);
    PROBE(hipCtxCreate, what, out<hipCtx_t>(), 0, device);
  }
}

void probe_context_stack() {
  hipCtx_t contexts[2];
  for (const int device : {0, 1}) {
    must(hipDevicePrimaryCtxRetain(&contexts[device], device));
    name_range("context" + text_of(device), contexts[device], 1);
  }
  PROBE(hipCtxGetCurrent, "at first", out<hipCtx_t>());
  PROBE(hipCtxGetCurrent, "no result", nullptr);
  PROBE(hipCtxPopCurrent, "nothing pushed", out<hipCtx_t>());
  PROBE(hipCtxPushCurrent, "null", nullptr);
  PROBE(hipCtxPushCurrent, "device 1", contexts[1]);
  PROBE(hipCtxGetCurrent, "after a push", out<hipCtx_t>());
  PROBE(hipCtxPopCurrent, "after a push", out<hipCtx_t>());
  PROBE(hipCtxGetCurrent, "after a pop", out<hipCtx_t>());
  PROBE(hipCtxSetCurrent, "device 0", contexts[0]);
  PROBE(hipCtxPopCurrent, "after hipCtxSetCurrent", out<hipCtx_t>());
  PROBE(hipCtxSetCurrent, "null", nullptr);
  PROBE(hipCtxCreate, "no result", nullptr, 0, 0);
  PROBE(hipCtxCreate, "device 1", out<hipCtx_t>(), hipDeviceScheduleYield, 1);
  PROBE(hipCtxGetCurrent, "after hipCtxCreate", out<hipCtx_t>());
  PROBE(hipCtxDestroy, "device 1", contexts[1]);
  PROBE(hipCtxDestroy, "null", nullptr);
  PROBE(hipCtxGetFlags, "result", out<unsigned>());
  PROBE(hipCtxSynchronize, "idle");
  must(hipSetDevice(0));
}

void probe_peers() {
  PROBE(hipDeviceCanAccessPeer, "another device", out<int>(), 0, 1);
  PROBE(hipDeviceCanAccessPeer, "itself", out<int>(), 0, 0);
  PROBE(hipDeviceCanAccessPeer, "no result", nullptr, 0, 1);
  PROBE(hipDeviceDisablePeerAccess, "not enabled", 1);
  PROBE(hipDeviceEnablePeerAccess, "unknown flag", 1, kUnknownFlag);
  PROBE(hipDeviceEnablePeerAccess, "another device", 1, 0);
  PROBE(hipDeviceEnablePeerAccess, "twice", 1, 0);
  PROBE(hipDeviceDisablePeerAccess, "another device", 1);
  PROBE(hipDeviceEnablePeerAccess, "itself", 0, 0);
  PROBE(hipDeviceDisablePeerAccess, "itself", 0);
  for (const auto [what, device] : kBadDevices) {
    PROBE(hipDeviceCanAccessPeer, what, out<int>(), 0, device);
    PROBE(hipDeviceEnablePeerAccess, what, device, 0);
    PROBE(hipDeviceDisablePeerAccess, what, device);
  }
}

void probe_errors() {
  const auto after_failure = [](bool then_success, auto read) {
    (void)hipSetDevice(2);
    if (then_success) must(hipGetDevice(ignored<int>()));
    const hipError_t first = read();
    return text_of(first) + " then " + text_of(read());
  };
  for (const bool then_success : {false, true}) {
    const std::string what = then_success ? "after a failure and a success" : "after a failure";
    OBSERVE(hipGetLastError, what, after_failure(then_success, hipGetLastError));
    OBSERVE(hipPeekAtLastError, what, after_failure(then_success, hipPeekAtLastError));
    OBSERVE(hipExtGetLastError, what, after_failure(then_success, hipExtGetLastError));
  }
  for (int number = 0; number < 1100; ++number) {
    const auto code = static_cast<hipError_t>(number);
    OBSERVE(hipGetErrorName, text_of(number), hipGetErrorName(code));
  }
  for (const hipError_t code : {hipSuccess, hipErrorInvalidValue, hipErrorOutOfMemory, hipErrorNoBinaryForGpu,
                                hipErrorUnknown, static_cast<hipError_t>(1000)}) {
    OBSERVE(hipGetErrorString, text_of(code), hipGetErrorString(code));
    PROBE(hipDrvGetErrorName, text_of(code), code, out<const char*>());
    PROBE(hipDrvGetErrorString, text_of(code), code, out<const char*>());
  }
  PROBE(hipDrvGetErrorName, "no result", hipSuccess, nullptr);
  PROBE(hipDrvGetErrorString, "no result", hipSuccess, nullptr);
}

void probe_entry_points() {
  for (const char* name :
       {"hipMemcpy", "hipMemcpy_spt", "hipInit", "hipGetDeviceProperties", "hipGetDevicePropertiesR0600"}) {
    name_range(name, dlsym(RTLD_DEFAULT, name), 1);
  }
  using Status = hipDriverProcAddressQueryResult;
  using DriverStatus = hipDriverEntryPointQueryResult;
  for (const std::string name : {"hipMemcpy", "hipInit", "hipGetDeviceProperties", "hipNothing", ""}) {
    for (const unsigned flags : {0U, 1U, 2U, kUnknownFlag}) {
      const std::string what = '"' + name + "\" with flags " + text_of(flags);
      PROBE(hipGetProcAddress, what, name.c_str(), out<void*>(), 700, flags, out<Status>());
      PROBE(hipGetDriverEntryPoint_spt, what, name.c_str(), out<void*>(), flags, out<DriverStatus>());
      PROBE(hipGetDriverEntryPoint, what, name.c_str(), out<void*>(), flags, out<DriverStatus>());
    }
  }
  PROBE(hipGetProcAddress, "version 500", "hipGetDeviceProperties", out<void*>(), 500, 0, nullptr);
  PROBE(hipGetProcAddress, "no name", nullptr, out<void*>(), 700, 0, nullptr);
  PROBE(hipGetProcAddress, "no result", "hipInit", nullptr, 700, 0, nullptr);
  PROBE(hipGetDriverEntryPoint, "no name", nullptr, out<void*>(), 0, nullptr);
  PROBE(hipGetDriverEntryPoint, "no result", "hipInit", nullptr, 0, nullptr);
  OBSERVE(hipApiName, "unknown number", hipApiName(100'000));
  OBSERVE(hipApiName, "a traced call", hipApiName(1));
  OBSERVE(hipGetCmdName, "a traced command", hipGetCmdName(0x11f0));
  OBSERVE(hipCreateChannelDesc, "second width", hipCreateChannelDesc(8, 16, 0, 0, hipChannelFormatKindFloat).y);
  OBSERVE(amd_dbgapi_get_build_name, "is text", amd_dbgapi_get_build_name() != nullptr);
  OBSERVE(amd_dbgapi_get_git_hash, "is text", amd_dbgapi_get_git_hash() != nullptr);
  OBSERVE(amd_dbgapi_get_build_id, "is steady", amd_dbgapi_get_build_id() == amd_dbgapi_get_build_id());
  unsigned size = 1;
  OBSERVE(__hipGetPCH, "size", (__hipGetPCH(ignored<const char*>(), &size), size));
  OBSERVE(__gnu_h2f_ieee, "one and a half", __gnu_h2f_ieee(0x3e00));
  OBSERVE(__gnu_f2h_ieee, "one and a half", __gnu_f2h_ieee(1.5F));
}

void probe_reset() {
  void* memory;
  must(hipMalloc(&memory, kSize));
  must(hipSetDeviceFlags(hipDeviceScheduleYield));
  PROBE(hipDeviceSynchronize, "idle");
  PROBE(hipDeviceReset, "idle");
  PROBE(hipGetDeviceFlags, "after a reset", out<unsigned>());
  PROBE(hipFree, "after a reset", memory);
}

}  // namespace

void probe_devices() {
  probe_selection();
  probe_primary_contexts();
  probe_settings();
  probe_context_stack();
  probe_peers();
  probe_errors();
  probe_entry_points();
  probe_reset();
}
