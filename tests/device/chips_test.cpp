// The same cases on other AMD chips and as generic code, on today's ROCr.
#include <gmock/gmock.h>

#include "tests/device/suite.h"

namespace hfb::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// One program holds the code for all three, since compiling is what takes the time.
TEST(DeviceChips, CompressedVersion6CodeForGfx942Gfx90aAndGfx9Generic) {
  REQUIRE_TOOL(llvm_tool(22, "clang++"));
  REQUIRE_STACK(Stack::rocr_7_2);
  const TempDir folder;
  const Path program =
      build_cases(folder, {"--clang=22", "-O2", "--offload-arch=gfx942", "--offload-arch=gfx90a",
                           "--offload-arch=gfx9-generic", "--offload-compress", "-mcode-object-version=6",
                           "--rocm-device-lib-path=" + stack_device_libraries().string()});
  // Only the generic code can serve gfx906.
  ASSERT_THAT(must_run({build_path("bin/hip-fatbin"), "list", program}),
              AllOf(HasSubstr("gfx9-generic"), Not(HasSubstr("gfx906")), HasSubstr("Compression: zstd")));

  const std::vector<std::string> names = list_cases(program);
  ASSERT_FALSE(names.empty());
  for (const char* gpu : {"gfx942:sramecc+", "gfx90a:sramecc+", "gfx906"}) {
    for (const std::string& name : names) {
      const Outcome outcome = run_case(program, Stack::rocr_7_2, name, {{"SIM_GPUS", gpu}});
      EXPECT_TRUE(outcome.ok()) << outcome;
    }
  }
}

}  // namespace
}  // namespace hfb::test
