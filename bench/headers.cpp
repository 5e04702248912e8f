// How long clang takes over a file with one empty kernel, with our headers and with AMD's.

#include "bench/harness.h"
#include "bench/suites.h"
#include "tests/support/stacks.h"

namespace hfb::bench {

bool headers(int runs) {
  const test::TempDir folder;
  test::write_file(folder / "empty.hip", "#include <hip/hip_runtime.h>\n__global__ void empty() {}\n");
  const test::Command job = {"-O2", "--offload-arch=gfx906", "-c", folder / "empty.hip", "-o", folder / "empty.o"};
  const test::Command ours = {test::llvm_tool(22, "clang++"), "-nogpuinc", "-I", test::source_path("include"),
                              "--rocm-device-lib-path=" + test::stack_device_libraries().string()};
  using test::operator+;
  const std::vector<Contestant> all = {{"Our headers", ours + job},
                                       {"AMD's 7.2", test::compiler_for_hip_7(folder.path()) + job}};
  return report("An empty kernel, by clang 22 for gfx906", all, measure(all, runs), {{"Compile", "wall_ms", "ms", 1}});
}

}  // namespace hfb::bench
