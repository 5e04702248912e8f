// A shared library that registers many fat binaries, as a large GPU library does.
#pragma once

#include "tests/support/files.h"

namespace hfb::bench {

inline constexpr int kKernelsPerFatBinary = 100;

// One real gfx906 code object of kKernelsPerFatBinary kernels is bundled and embedded `fat_binaries` times, each with
// its own wrapper, kernel handles and names. The library is linked to no runtime. Its `first_kernel_of(n)` gives a
// handle. It is built once and kept in the build tree.
test::Path workload_library(int fat_binaries);

}  // namespace hfb::bench
