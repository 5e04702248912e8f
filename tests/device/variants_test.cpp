// The same cases, built with other compilers and flags.
#include "tests/device/suite.h"

namespace hfb::test {
namespace {

void expect_all_pass(TestBackend backend, const Command& flags) {
  const TempDir folder;
  const Path program = build_cases(folder, flags);
  for (const std::string& name : list_cases(program)) {
    const Outcome outcome = run_case(program, backend, name);
    EXPECT_TRUE(outcome.ok()) << outcome;
  }
}

TEST(DeviceVariants, SpirvFromClang19WithoutOptimisation) {
  REQUIRE_BACKEND(TestBackend::opencl);
  expect_all_pass(TestBackend::opencl, {"--clang=19", "-O0", "-g"});
}

TEST(DeviceVariants, SpirvFromClang22) {
  REQUIRE_TOOL(llvm_tool(22, "llc"));
  REQUIRE_BACKEND(TestBackend::opencl);
  expect_all_pass(TestBackend::opencl, {"--clang=22", "-O2"});
}

TEST(DeviceVariants, AmdCodeFromClang15) {
  REQUIRE_TOOL(llvm_tool(15, "clang++"));
  REQUIRE_BACKEND(TestBackend::hsa);
  expect_all_pass(TestBackend::hsa, {"--clang=15", "-O2", "--offload-arch=gfx906"});
}

TEST(DeviceVariants, AmdCodeFromClang22) {
  REQUIRE_TOOL(llvm_tool(22, "clang++"));
  REQUIRE_BACKEND(TestBackend::hsa);
  expect_all_pass(TestBackend::hsa, {"--clang=22", "-O2", "--offload-arch=gfx906"});
}

}  // namespace
}  // namespace hfb::test
