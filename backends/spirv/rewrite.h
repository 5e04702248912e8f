// Turns the SPIR-V that clang makes from HIP into SPIR-V that OpenCL and Level Zero drivers run correctly.
#pragma once

#include "runtime/format/spirv_interface.h"

namespace hfb::spirv {

// The lanes in a warp, on every device that runs SPIR-V.
inline constexpr std::uint32_t kWarpSize = 32;

// Engines allow more threads in a block, but programs size their arrays for HIP's limit, and so does one pass.
inline constexpr std::uint32_t kLargestCpuBlock = 1024;

// The flags that Intel's compiler needs, whether the driver runs it or ocloc (as `-options`). The first makes
// variables reachable from the host, and the second lets a kernel address a buffer of any size.
inline constexpr const char* kIntelBuildFlags = "-ze-take-global-address -ze-opt-greater-than-4GB-buffer-required";

// A kernel that Flavour::opencl_cpu adds to a module with variables. It writes their addresses, in the order of their
// names, to the array that is its one argument.
inline constexpr const char* kAddressKernel = "__hfb_variable_addresses";

enum class Flavour {
  portable,    // for Level Zero and ocloc
  opencl_cpu,  // the same, and what a CPU engine needs besides
};

struct Rewritten {
  Words words;
  Signatures signatures;
  Variables variables;  // `exported` tells whether they were before the rewriting
  bool prints = false;

  Bytes bytes() const { return std::as_bytes(std::span(words)); }
};

// Rewriting the result again gives the same words. Fails with Errc::damaged or Errc::image_rejected.
Result<Rewritten> rewrite(Bytes image, Flavour flavour = Flavour::portable);

}  // namespace hfb::spirv
