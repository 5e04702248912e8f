// Debian's unmodified rocBLAS 7.2, on our libamdhip64 and a simulated gfx906. Later chips would need the matrix unit.
//
// rocblas-bench is no judge of a small dgemm. Unless a size or a leading dimension exceeds 600, its reference rounds to
// float, and it reports an error of 2e-8 for a right result.
#include <gtest/gtest.h>

#include <string>

#include "tests/runtime/libraries/on_gpu.h"
#include "tests/runtime/libraries/packages.h"
#include "tests/support/stacks.h"

namespace hfb::test {
namespace {

class Rocblas : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_STACK(Stack::rocr_7_2);
    for (const char* package : {"librocblas5", "librocblas-dev", "libroctx64-4"}) REQUIRE_PACKAGE(package);
  }

  static std::string results(Environment environment) {
    const TempDir folder;
    const Path libraries = package_libraries("librocblas5");
    const Path program = build_for_stack(
        Stack::rocr_7_2, "tests/runtime/libraries/linear_algebra.hip",
        {"-isystem", package_root("librocblas-dev") / "usr/include", libraries / "librocblas.so.5"}, folder);
    environment["ROCBLAS_TENSILE_LIBPATH"] = tensile_folder(libraries);
    const StackOptions options = {.environment = environment,
                                  .libraries = {libraries, package_libraries("libroctx64-4")}};
    return run_on_gpu(Stack::rocr_7_2, {program}, options).out;
  }
};

TEST_F(Rocblas, EqualsTheHostUpToRounding) {
  EXPECT_EQ(results({}),
            "sgemm: 44384 of 44384 agree\n"
            "dgemm: 44384 of 44384 agree\n"
            "ddot: agrees, and did not use the pool\n");
}

TEST_F(Rocblas, EqualsTheHostWithItsWorkspaceInThePool) {
  EXPECT_EQ(results({{"ROCBLAS_STREAM_ORDER_ALLOC", "1"}}),
            "sgemm: 44384 of 44384 agree\n"
            "dgemm: 44384 of 44384 agree\n"
            "ddot: agrees, and used the pool\n");
}

}  // namespace
}  // namespace hfb::test
