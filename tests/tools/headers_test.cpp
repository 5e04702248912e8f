// That the headers compile where they should, and agree with AMD's. What they compute is checked in tests/device.
#include <regex>
#include <set>

#include "runtime/base/text.h"
#include "tests/tools/cc_support.h"

namespace hfb::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Headers = CompilerTest;

constexpr const char* kAmdHeader = "/usr/include/hip/hip_runtime_api.h";

std::vector<std::string> matches(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), std::sregex_token_iterator()};
}

std::string api_types() {
  std::string text;
  for (const char* name : {"api_types.h", "device_attributes.h", "device_properties.h", "errors.h"}) {
    text += read_file(source_path("include/hip/detail") / name);
  }
  return std::regex_replace(text, std::regex(R"(/\*[^*]*\*/)"), "");
}

// Statements that print where each field of one of our structs lies.
std::string print_layout(const std::string& header, const std::string& type) {
  const std::size_t end = header.find("} " + type + ";");
  const std::size_t start = header.rfind('{', end);
  const std::string body = header.substr(start, end - start);
  std::string code = concat("SHOW(sizeof(", type, ")) SHOW(alignof(", type, "))\n");
  for (const std::string& field : matches(body, R"(([A-Za-z]\w*)(\[\d+\])?[,;])")) {
    code += concat("SHOW(offsetof(", type, ", ", field, ")) SHOW(sizeof(", type, "::", field, "))\n");
  }
  for (const std::string& bit : matches(body, R"((\w+) : 1)")) {
    code += concat("{ ", type, " bits{}; bits.", bit, " = 1; SHOW(__builtin_bit_cast(unsigned, bits)) }\n");
  }
  return code;
}

TEST_F(Headers, ValuesAndLayoutsAreAmds) {
  REQUIRE_TOOL(kAmdHeader);
  const std::string ours = api_types();
  const std::string theirs = must_run({"c++", "-E", "-dD", "-D__HIP_PLATFORM_AMD__", "-x", "c++", kAmdHeader});
  std::string code;
  std::set<std::string> newer;
  for (const char* pattern : {R"(((?:hip|HIP_)\w+) = )", R"(#define ((?:hip|HIP_LAUNCH)\w+) )"}) {
    for (const std::string& name : matches(ours, pattern)) {
      if (theirs.find(name) == std::string::npos) {
        newer.insert(name);
      } else {
        code += concat("SHOW(", name, ")\n");
      }
    }
  }
  // These came after the release that Debian 12 has.
  EXPECT_THAT(newer, testing::IsSubsetOf({"hipEventDisableSystemFence", "hipLimitStackSize", "hipStreamLegacy"}));

  for (const char* type :
       {"hipDeviceProp_t", "hipDeviceArch_t", "hipFuncAttributes", "hipPointerAttribute_t", "hipUUID"}) {
    code += print_layout(ours, type);
  }
  code += "SHOW(sizeof(dim3)) SHOW(offsetof(dim3, z))\n";
  for (const std::string& element :
       matches(read_file(source_path("include/hip/detail/vector_types.h")), R"(\n__HFB_VECTORS\((\w+))")) {
    for (int size = 1; size <= 4; ++size)
      code += concat("SHOW(sizeof(", element, size, ")) SHOW(alignof(", element, size, "))\n");
  }
  write("show.cpp", concat("#include <hip/hip_runtime.h>\n#include <cstdio>\n",
                           "#define SHOW(...) std::printf(\"%s = %lld\\n\", #__VA_ARGS__, (long long)(__VA_ARGS__));\n",
                           "int main() {\n", code, "}\n"));
  const auto values_with = [&](const std::string& flag) {
    must_run_here({llvm_tool(19, "clang++"), flag, "show.cpp"});
    return must_run({path("a.out")});
  };
  const std::string values = values_with("-I" + source_path("include").string());
  EXPECT_THAT(values, HasSubstr("hipErrorNoBinaryForGpu = 209\n"));
  EXPECT_THAT(values, HasSubstr("offsetof(hipDeviceProp_t, gcnArchName) = "));
  EXPECT_EQ(values, values_with("-D__HIP_PLATFORM_AMD__"));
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
