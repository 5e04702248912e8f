// What exists only because programs that were linked to AMD's library ask for it.

#include <bit>

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

// These name the events of AMD's tracing interface, of which we raise none.
HFB_EXPORT const char* hipApiName(std::uint32_t) { return "unknown"; }
HFB_EXPORT const char* hipGetCmdName(unsigned) { return "unknown"; }

// A debugger asks these which build of AMD's it has met. They answer as a build with no such marks does.
HFB_EXPORT const char* amd_dbgapi_get_build_name() { return ""; }
HFB_EXPORT const char* amd_dbgapi_get_git_hash() { return ""; }
HFB_EXPORT std::size_t amd_dbgapi_get_build_id() { return 0; }

// AMD's headers, precompiled. We carry none.
HFB_EXPORT void __hipGetPCH(const char** header, unsigned* size) {
  if (header) *header = nullptr;
  if (size) *size = 0;
}

// hip_impl::hipLaunchKernelGGLImpl, which HIP 5 keeps for code from before clang had launches of its own.
HFB_EXPORT void _ZN8hip_impl22hipLaunchKernelGGLImplEmRK4dim3S2_jP12ihipStream_tPPv(hipFunction_t kernel,
                                                                                    const dim3& grid, const dim3& block,
                                                                                    unsigned shared_size,
                                                                                    hipStream_t stream, void** extra) {
  hipModuleLaunchKernel(kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_size, stream, nullptr, extra);
}

// Host code from clang 14 and earlier converts half-precision numbers through these, and found them in AMD's library.
HFB_EXPORT float __gnu_h2f_ieee(std::uint16_t bits) { return static_cast<float>(std::bit_cast<_Float16>(bits)); }
HFB_EXPORT std::uint16_t __gnu_f2h_ieee(float value) {
  return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}
