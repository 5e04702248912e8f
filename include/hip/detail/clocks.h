// A kernel's clocks: clock and clock64 count cycles, and wall_clock64 runs at hipDeviceAttributeWallClockRate.
#ifndef HIP_DETAIL_CLOCKS_H
#define HIP_DETAIL_CLOCKS_H

#include "target.h"

namespace __hfb {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__)
__HFB_DEVICE unsigned long long __cycles() { return __builtin_readcyclecounter(); }
__HFB_DEVICE unsigned long long __ticks() {
#if __has_builtin(__builtin_readsteadycounter)
  return __builtin_readsteadycounter();
#else
  return __builtin_amdgcn_s_memrealtime();
#endif
}
#else
// SPIR-V has a clock only as an extension, and a driver that lacks it would refuse the whole module. Clang reports this
// call of a host function only if a kernel can reach it.
unsigned long long __spirv_targets_have_no_clock();
__host__ __HFB_DEVICE unsigned long long __cycles() { return __spirv_targets_have_no_clock(); }
__HFB_DEVICE unsigned long long __ticks() { return __cycles(); }
#endif
}  // namespace __hfb

__HFB_DEVICE long long clock64() { return static_cast<long long>(__hfb::__cycles()); }
__HFB_DEVICE long long wall_clock64() { return static_cast<long long>(__hfb::__ticks()); }
__HFB_DEVICE long long __clock64() { return clock64(); }
__HFB_DEVICE long long __clock() { return clock64(); }
static __HFB_DEVICE long long clock() { return clock64(); }

namespace std {
using ::clock;
}  // namespace std

#endif
