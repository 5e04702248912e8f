// Debian's unmodified builds of today's ROCm libraries, on our libamdhip64 and the ROCr of their own release.
#include <gmock/gmock.h>

#include <algorithm>

#include "runtime/base/text.h"
#include "tests/runtime/libraries/on_gpu.h"
#include "tests/support/stacks.h"

namespace hfb::test {
namespace {

class RocmLibrary : public ::testing::TestWithParam<const char*> {
 protected:
  Path build(Stack stack, const Path& source, const std::string& library) const {
    return build_for_stack(stack, source, {stack_libraries(stack) / library}, folder_);
  }

  static std::string output_on_gpu(Stack stack, const Command& command, Environment environment = {}) {
    environment["SIM_GPUS"] = GetParam();
    return run_on_gpu(stack, command, {.environment = environment}).out;
  }

  TempDir folder_;
};

TEST_P(RocmLibrary, Rocrand7PhiloxEqualsRandom123) {
  REQUIRE_STACK(Stack::rocr_7_2);
  REQUIRE_TOOL("/usr/include/Random123/philox.h");
  const Path program = build(Stack::rocr_7_2, "tests/runtime/programs/sources/random_numbers.cpp", "librocrand.so");
  const std::string numbers = output_on_gpu(Stack::rocr_7_2, {program, "philox"});
  EXPECT_EQ(std::ranges::count(numbers, '\n'), 20000);
  EXPECT_TRUE(numbers == must_run(on_stack(Stack::rocr_7_2, {program, "random123"})));
}

TEST_P(RocmLibrary, Rocrand7EnginesEqualTheirHostCode) {
  REQUIRE_STACK(Stack::rocr_7_2);
  const Path program = build(Stack::rocr_7_2, "tests/runtime/libraries/random_engines.hip", "librocrand.so");
  EXPECT_EQ(output_on_gpu(Stack::rocr_7_2, {program}),
            "philox: 4096 of 4096 agree\n"
            "threefry: 4096 of 4096 agree\n"
            "mtgp32: 4096 of 4096 agree\n"
            "sobol: 4096 of 4096 agree\n"
            "normal: 4096 of 4096 agree\n");
}

// gfx942 counts the blocks in memory, and the others at the hardware's barrier.
TEST_P(RocmLibrary, CooperativeGroupsSynchroniseOneGridAndTwo) {
  REQUIRE_TOOL(llvm_tool(22, "clang++"));
  REQUIRE_STACK(Stack::rocr_7_2);
  const Path object = folder_ / "groups.o";
  const Path program = folder_ / "groups";
  must_run(compiler_for_hip_7(folder_.path()) +
           Command{"-std=c++20", concat("--offload-arch=", GetParam()), "-I", source_path(""), "-c",
                   source_path("tests/runtime/libraries/cooperative_groups.hip"), "-o", object});
  must_run({"g++", object, amd_hip_library(Stack::rocr_7_2), "-Wl,--allow-shlib-undefined", "-o", program});
  const Environment machine = {{"SIM_GPUS", concat(GetParam(), ',', GetParam())}};
  EXPECT_EQ(run_on_gpu(Stack::rocr_7_2, {program}, {.environment = machine}).out,
            "one grid: 12800 of 12800 agree\n"
            "one grid: 896 of 896 agree\n"
            "two grids: 1152 of 1152 agree\n");
}

// rocFFT compiles its kernels as it runs, through the hiprtc functions of libamdhip64.so.6.
TEST_P(RocmLibrary, Rocfft6EqualsAPlainDft) {
  REQUIRE_STACK(Stack::rocr_6_4);
  const Path program = build(Stack::rocr_6_4, "tests/runtime/libraries/fourier.hip", "librocfft.so");
  // With an empty cache it has to compile, and it does so itself since its helper program would not be on the stack.
  const Environment environment = {{"ROCFFT_RTC_CACHE_PATH", folder_ / "kernels.db"}, {"ROCFFT_RTC_PROCESS", "0"}};
  EXPECT_EQ(output_on_gpu(Stack::rocr_6_4, {program, "16", "100"}, environment),
            "length 16: 48 of 48 agree\n"
            "length 100: 300 of 300 agree\n");
}

INSTANTIATE_TEST_SUITE_P(On, RocmLibrary, ::testing::Values("gfx906", "gfx90a", "gfx942"),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace hfb::test
