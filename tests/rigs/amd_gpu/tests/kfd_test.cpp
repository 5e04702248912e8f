// The newer releases of ROCr, and AMD's HIP on them, over the stand-in for the kernel's driver.
#include <gmock/gmock.h>

#include "runtime/base/text.h"
#include "tests/support/stacks.h"

namespace hfb::test {
namespace {

class SimulatorOwnCases : public testing::TestWithParam<Stack> {};

// Those of queues and of misuse, and kfd_cases.cpp. The driver reads its settings once, so each has a process.
TEST_P(SimulatorOwnCases, Pass) {
  REQUIRE_STACK(GetParam());
  REQUIRE_TOOL(llvm_tool(19, "clang++"));
  const Path program = build_path("tests/rigs/amd_gpu/tests/amd_gpu_kfd_cases");
  const std::string listing = must_run({program, "--gtest_list_tests"});
  std::string_view suite;
  int cases = 0;
  for (const std::string_view line : split(listing, '\n')) {
    if (line.ends_with('.')) suite = line;
    if (!line.starts_with("  ")) continue;
    const Outcome outcome = run(on_stack(GetParam(), {program, concat("--gtest_filter=", suite, line.substr(2))}));
    EXPECT_THAT(outcome.out, testing::HasSubstr("[  PASSED  ] 1 test.")) << outcome;
    EXPECT_TRUE(outcome.ok()) << outcome;
    ++cases;
  }
  EXPECT_GT(cases, 0);
}

INSTANTIATE_TEST_SUITE_P(Quick, SimulatorOwnCases, testing::Values(Stack::rocr_6_3), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Full, SimulatorOwnCases, testing::Values(Stack::rocr_7_2), testing::PrintToStringParamName());

class SimulatorUnderNewerAmdHip : public testing::TestWithParam<Stack> {};

TEST_P(SimulatorUnderNewerAmdHip, RunsKernelsCopiesAndManagedMemory) {
  const Stack stack = GetParam();
  REQUIRE_STACK(stack, Hip::amd);
  REQUIRE_TOOL(llvm_tool(19, "clang++"));
  const TempDir folder;
  must_run({llvm_tool(19, "clang++"), "-std=c++17", "-O2", "-fPIC", "--offload-arch=gfx906", "-nogpuinc", "-nogpulib",
            "-I", source_path("include"), "-c", source_path("tests/rigs/amd_gpu/tests/newer_amd_program.hip"), "-o",
            folder / "program.o"});
  // AMD's library needs a newer C library than the linker has.
  must_run(
      {"c++", folder / "program.o", amd_hip_library(stack), "-Wl,--allow-shlib-undefined", "-o", folder / "program"});
  const Outcome outcome = run(on_stack(stack, {folder / "program"}, {.hip = Hip::amd}));
  const char* release = stack == Stack::rocr_7_2 ? "7" : "6";
  EXPECT_EQ(outcome.out, concat("HIP ", release, ": 65536 of 65536 right, 2147450880 in all\n")) << outcome;
  EXPECT_TRUE(outcome.ok()) << outcome;
}

INSTANTIATE_TEST_SUITE_P(Full, SimulatorUnderNewerAmdHip, testing::ValuesIn(kNewerRocrs),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace hfb::test
