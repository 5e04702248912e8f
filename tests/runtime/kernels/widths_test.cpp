// Integers and operations that SPIR-V lacks.
#include "runtime/base/text.h"
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {
namespace {

class IntegerWidths : public CompilerTest {
 protected:
  // Intel's compiler only builds it, since nothing here can run what that makes.
  void expect_host_results(int clang, const std::string& optimization, const std::string& targets = "spirv") const {
    REQUIRE_TOOL(clang == 19 ? toolchain_folder() / "llvm-spirv-19" : llvm_tool(clang, "llc"));
    REQUIRE_BACKEND(TestBackend::opencl);
    must_run_here(cc() + Command{concat("--clang=", clang), optimization, "--offload-arch=" + targets,
                                 source_path("tests/runtime/kernels/integer_widths.hip")});
    EXPECT_EQ(output_of("a.out", TestBackend::opencl), "checked\n");
  }
};
using FullIntegerWidths = IntegerWidths;

TEST_F(IntegerWidths, Clang19GivesTheHostsResults) { expect_host_results(19, "-O2"); }
TEST_F(IntegerWidths, Clang22GivesTheHostsResults) { expect_host_results(22, "-O2"); }

TEST_F(FullIntegerWidths, Clang19GivesTheHostsResultsUnoptimised) { expect_host_results(19, "-O0"); }
TEST_F(FullIntegerWidths, Clang22GivesTheHostsResultsUnoptimised) { expect_host_results(22, "-O0"); }

TEST_F(FullIntegerWidths, IntelsCompilerTakesThem) {
  REQUIRE_TOOL("ocloc");
  for (const int clang : {19, 22}) expect_host_results(clang, "-O2", "tgllp");
}

TEST_F(IntegerWidths, WhatCannotBeRewrittenIsRefusedByName) {
  REQUIRE_TRANSLATOR();
  write("real.hip", R"(
    #include <hip/hip_runtime_api.h>
    __global__ void convert(_BitInt(128)* whole, float* real) { *real = *whole; })");
  EXPECT_THAT(refusal({"-c", "real.hip"}),
              testing::AllOf(testing::HasSubstr("SPIR-V has only integers of"), testing::HasSubstr("sitofp i128")));
}

}  // namespace
}  // namespace hfb::test
