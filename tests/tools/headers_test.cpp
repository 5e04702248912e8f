// That the headers compile where they should. What they compute is checked in tests/device.
#include <regex>

#include "tests/tools/cc_support.h"

namespace hfb::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Headers = CompilerTest;

std::vector<std::string> matches(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), std::sregex_token_iterator()};
}

TEST_F(Headers, CompileCleanlyAsPlainCAndCxx) {
  write("plain.c", "#include <hip/hip_runtime.h>\n__host__ __device__ hipError_t f(void) { return hipInit(0); }\n");
  const Command strict = {"-I",      source_path("include"), "-Wall",  "-Wextra", "-Wconversion", "-pedantic",
                          "-Werror", "-fsyntax-only",        "plain.c"};
  for (const Command& compiler : {Command{"cc", "-std=c99"}, Command{"c++", "-x", "c++", "-std=c++11"}}) {
    const Outcome outcome = run_here(compiler + strict);
    EXPECT_TRUE(outcome.ok()) << outcome;
  }
}

TEST_F(Headers, StandardLibraryMayComeFirstOrLast) {
  REQUIRE_TRANSLATOR();
  REQUIRE_BACKEND(TestBackend::hsa);
  const std::string standard = "#include <algorithm>\n#include <cmath>\n#include <complex>\n#include <memory>\n";
  const std::string hip = "#include <hip/hip_runtime.h>\n";
  // The hardware's own sine would be far off at this argument.
  const std::string program = R"(
    using namespace std;
    __managed__ float value = 1e6f;
    __host__ __device__ float wave(float x) { return max(std::sin(x), -1.0f) + std::isnan(x); }
    __global__ void apply() { value = wave(value); }
    int main() { apply<<<1, 1>>>(); return hipDeviceSynchronize() || !printf("%.5f %.5f", value, wave(1e6f)); })";
  for (const std::string& includes : {standard + hip, hip + standard}) {
    write("order.hip", includes + program);
    must_run_here(cc() + Command{"--offload-arch=gfx906,spirv", "order.hip"});
    EXPECT_EQ(output_of("a.out", TestBackend::hsa), "-0.34999 -0.34999");
  }
}

TEST_F(Headers, KernelWithoutMathsOrPrintfNeedsNoDeviceLibraries) {
  write("plain.hip", R"(
    #include <hip/hip_runtime.h>
    __global__ void __launch_bounds__(64) kernel(int* out, float* real) {
      __shared__ int tile[64];
      tile[threadIdx.x] = __shfl_down(out[blockIdx.x * blockDim.x + gridDim.y], 1) + __popcll(__ballot(*out)) + warpSize;
      __syncthreads();
      atomicAdd(real, fminf(floorf(real[1]), tile[0]));
    })");
  for (const int version : {15, 19, 22}) {
    REQUIRE_TOOL(llvm_tool(version, "clang++"));
    const Outcome outcome =
        run_here({llvm_tool(version, "clang++"), "-I", source_path("include"), "-nogpuinc", "-nogpulib", "-O2", "-Wall",
                  "-Wextra", "-Werror", "--offload-arch=gfx906", "--offload-arch=gfx1030", "-c", "plain.hip"});
    EXPECT_TRUE(outcome.ok()) << outcome;
  }
}

TEST_F(Headers, AssertFlagExistsOnlyInModulesThatAssert) {
  REQUIRE_TRANSLATOR();
  write("check.hip", "#include <hip/hip_runtime.h>\n__global__ void check(int x) { assert(x); }");
  must_run_here(cc() + Command{"--offload-device-only", "check.hip"});
  EXPECT_THAT(read_file(path("check.hipfb")), HasSubstr("__hfb_assert_failed"));
  must_run_here(cc() + Command{"--offload-device-only", "-DNDEBUG", "-O0", "check.hip"});
  EXPECT_THAT(read_file(path("check.hipfb")), Not(HasSubstr("__hfb_assert_failed")));
}

TEST_F(Headers, HostCannotReadWarpSize) {
  write("host.hip", "#include <hip/hip_runtime.h>\nint main() { return warpSize; }");
  EXPECT_THAT(refusal({"--offload-arch=gfx906", "-fsyntax-only", "host.hip"}),
              HasSubstr("reference to __device__ function"));
}

TEST_F(Headers, PerThreadDefaultStreamUsesTwinsThatTheLibraryExports) {
  REQUIRE_BACKEND(TestBackend::hsa);
  const std::vector<std::string> names =
      matches(read_file(source_path("include/hip/detail/per_thread_stream.h")), R"(#define (hip\w+))");
  write("twins.hip", kAnswerProgram);
  must_run_here(cc() + Command{"--offload-arch=gfx906", "-fgpu-default-stream=per-thread", "twins.hip"});
  EXPECT_THAT(must_run({"nm", "--undefined-only", path("a.out")}), HasSubstr("hipLaunchKernel_spt@"));
  const std::string exports = must_run({"nm", "--dynamic", "--defined-only", build_path("lib/libhip_fatbin.so")});
  for (const std::string& name : names) EXPECT_THAT(exports, HasSubstr(name + "_spt@"));
  EXPECT_EQ(output_of("a.out", TestBackend::hsa), "42");
}

}  // namespace
}  // namespace hfb::test
