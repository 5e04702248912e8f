// A few generated kernels for each compiler. `./dev fuzz kernels` runs many more.
#include "runtime/base/text.h"
#include "tests/runtime/kernels/comparison.h"
#include "tests/support/backends.h"

namespace hfb::test::kernels {
namespace {

class GeneratedKernels : public testing::TestWithParam<std::uint64_t> {};

TEST_P(GeneratedKernels, AgreeOnEveryBackend) {
  constexpr std::uint64_t kCount = 12;
  const int clang = kCompilers[compiler_of(GetParam())].clang;
  REQUIRE_TOOL(llvm_tool(clang, "clang++"));
  REQUIRE_TOOL(clang == 19 ? toolchain_folder() / "llvm-spirv-19" : llvm_tool(clang, "llc"));
  for (const TestBackend backend : kAllBackends) REQUIRE_BACKEND(backend);
  for (const std::string& report : compare_backends(GetParam(), kCount, build_path("fuzz/kernels"))) {
    ADD_FAILURE() << report;
  }
}

// Left to cut kernels at their barriers itself, PoCL 7.1 gets seeds 204 and 214 wrong, each through another fault.
INSTANTIATE_TEST_SUITE_P(, GeneratedKernels, testing::Values(204, 254, 304, 354), [](const auto& test) {
  const Compiler& compiler = kCompilers[compiler_of(test.param)];
  return concat("clang", compiler.clang, "_O", compiler.optimization);
});

}  // namespace
}  // namespace hfb::test::kernels
