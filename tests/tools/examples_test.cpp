// Each example builds as its comment says, and passes its own check on every backend.
#include "tests/tools/cc_support.h"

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

}  // namespace
}  // namespace hfb::test
