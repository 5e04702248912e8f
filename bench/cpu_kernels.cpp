// How fast kernels run on the CPU backend, beside the same kernels in OpenCL C on the engine's defaults.

#include <iostream>

#include "bench/harness.h"
#include "bench/suites.h"
#include "tests/support/backends.h"

namespace hfb::bench {

bool cpu_kernels(int runs) {
  if (const auto reason = why_unavailable(test::TestBackend::opencl)) {
    std::cout << "\nKernels on the CPU are left out: " << *reason << '\n';
    return true;
  }
  const test::TempDir folder;
  const test::Path bundle = folder / "kernels.hipfb";
  test::must_run({test::build_path("bin/hip-fatbin"), "cc", "-B", test::toolchain_folder(), "-O2",
                  "--offload-device-only", test::source_path("bench/cpu_kernels.hip"), "-o", bundle});
  const test::Path probe = test::build_path("bench/hfb_cpu_kernels_probe");
  const test::Environment environment = backend_environment(test::TestBackend::opencl);
  // OpenCL C goes first, so that the ratio is what we multiply its time by.
  const std::vector<Contestant> all = {
      {"OpenCL C", {probe, "opencl", test::source_path("bench/cpu_kernels.cl")}, environment},
      {"hip-fatbin", {probe, "hip", bundle}, environment}};
  return report("Kernels on the CPU", all, measure(all, runs),
                {{.label = "Tiled matrix product", .metric = "product_us", .unit = "µs", .most_ratio = 3},
                 {.label = "SAXPY, without barriers", .metric = "saxpy_us", .unit = "µs", .most_ratio = 1.2}});
}

}  // namespace hfb::bench
