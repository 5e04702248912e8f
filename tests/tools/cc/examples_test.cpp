// Each example builds as its comment says, and passes its own check on every backend.
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {
namespace {

class Example : public CompilerTest, public testing::WithParamInterface<std::string> {};

TEST_P(Example, GivesTheRightResultOnEveryBackend) {
  REQUIRE_TRANSLATOR();
  must_run_here(cc() + Command{"-Wall", "-Werror", "--offload-arch=gfx906,spirv",
                               source_path("examples") / (GetParam() + ".hip")});
  for (const TestBackend backend : kAllBackends) {
    REQUIRE_BACKEND(backend);
    EXPECT_THAT(output_of("a.out", backend), testing::EndsWith(": correct\n")) << backend;
  }
}

INSTANTIATE_TEST_SUITE_P(, Example, testing::Values("saxpy", "reduction", "streams", "histogram"),
                         [](const auto& test) { return test.param; });

using RdcExample = CompilerTest;

TEST_F(RdcExample, ReportsItsResultItsImageAndThatNothingWasCopied) {
  must_run_here(cc() + Command{"-Wall", "-Werror", "-fgpu-rdc", "--offload-arch=gfx906,gfx1030",
                               source_path("examples/rdc/main.hip"), source_path("examples/rdc/polynomial.hip")});
  EXPECT_THAT(output_of("a.out", TestBackend::hsa), testing::MatchesRegex("result +1000 of 1000 values are right\n"
                                                                          "registrations +1, for two files\n"
                                                                          "image chosen +gfx906, [0-9]+ bytes, on hsa\n"
                                                                          "bytes copied +0\n"));
}

}  // namespace
}  // namespace hfb::test
