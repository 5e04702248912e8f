// Turns the SPIR-V that clang makes from HIP into SPIR-V that OpenCL and Level Zero drivers run correctly.
#pragma once

#include "backends/spirv/threads/block_plan.h"
#include "runtime/format/spirv/interface.h"

namespace hfb::spirv {

// The lanes in a warp, on every device that runs SPIR-V.
inline constexpr std::uint32_t kWarpSize = 32;

// The flags that Intel's compiler needs, whether the driver runs it or ocloc (as `-options`).
inline constexpr const char* kIntelBuildFlags =
    "-ze-take-global-address "                   // the host can reach variables
    "-ze-opt-greater-than-4GB-buffer-required "  // a kernel can address a buffer of any size
    "-cl-fp32-correctly-rounded-divide-sqrt "    // as HIP does by default
    "-ze-fp64-gen-emu";                          // Arc A cards emulate doubles

// Has the compiler emulate doubles on any chip that lacks them. It is the setting that Intel documents for that, as
// IGC_EnableDPEmulation. Not every build of the compiler has it, so it is given only where it is needed.
inline constexpr const char* kIntelEmulationFlag = "-igc_opts 'EnableDPEmulation=1'";

inline std::string intel_build_flags(bool emulate_doubles) {
  return emulate_doubles ? concat(kIntelBuildFlags, ' ', kIntelEmulationFlag) : kIntelBuildFlags;
}

// A kernel that Flavour::opencl_cpu adds to a module with variables. It writes their addresses, in the order of their
// names, to the array that is its one argument.
inline constexpr const char* kAddressKernel = "__hfb_variable_addresses";

// A variable that the flavours for GPUs add when they stop threads, by which a native image shows that it was
// rewritten.
inline constexpr const char* kStopsThreadsVariable = "__hfb_stops_threads";

enum class Flavour {
  portable,         // for Level Zero and ocloc
  without_doubles,  // the same, less the kernels that need doubles
  opencl_cpu,       // for a CPU driver
};

struct KernelTraits {
  bool uses_doubles = false;
  bool follows_pointers = false;  // it may reach memory that none of its pointer arguments points into
};

struct Rewritten {
  Flavour flavour = Flavour::portable;
  Words words;
  Signatures signatures;  // of every kernel, with its arguments one by one even if it now takes them in a block
  std::map<std::string, KernelTraits, std::less<>> traits;  // of the same kernels; empty for Flavour::opencl_cpu
  Variables variables;                                      // `exported` tells whether they were before the rewriting
  BlockPlans plans;                                         // only for Flavour::opencl_cpu
  std::map<std::string, std::uint32_t, std::less<>> static_shared_sizes;  // likewise, of the kernels that have any
  bool stops_threads = false;  // the rewriting has made a failed assert end its thread
  bool prints = false;
  bool uses_doubles = false;  // in any function; only for the flavours that have `traits`

  Bytes bytes() const { return std::as_bytes(std::span(words)); }
};

// Rewriting the result for a GPU again gives the same words. Fails with Errc::damaged or Errc::image_rejected.
Result<Rewritten> rewrite(Bytes image, Flavour flavour = Flavour::portable);

}  // namespace hfb::spirv
