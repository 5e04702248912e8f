// That the headers compile where they should. What they compute is checked in tests/device.
#include <regex>
#include <set>

#include "runtime/base/text.h"
#include "tests/support/stacks.h"
#include "tests/tools/cc/cc_support.h"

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

TEST_F(Headers, NumberTypesServePlainCAndCxx) {
  write("numbers.c", R"(
    #include <hip/hip_bfloat16.h>
    #include <hip/hip_complex.h>
    #include <hip/hip_fp8.h>
    #include <hip/hip_math_constants.h>
    #include <hip/library_types.h>
    #include <stdio.h>
    int main(void) {
      const __half_raw raw = {0x4200};
      float three = raw.x == 0x4200 ? 3 : 0;
    #ifdef __cplusplus
      three = __hip_fp8_e4m3(__hip_bfloat16(static_cast<float>(__half(raw) * __half(1.01))));
    #endif
      return !printf("%g", hipCabsf(make_hipComplex(three, 4 * HIP_ONE_F)));
    })");
  for (const Command& compiler : {Command{"cc", "-std=c99"}, Command{"c++", "-x", "c++", "-std=c++11"}}) {
    must_run_here(compiler + Command{"-I", source_path("include"), "-Wall", "-Wextra", "-Wconversion", "-pedantic",
                                     "-Werror", "numbers.c", "-lm"});
    EXPECT_EQ(must_run({path("a.out")}), "5");
  }
}

// PyTorch turns the operators off and writes its own, and many programs add what AMD's headers lack.
TEST_F(Headers, ProgramsMayDefineWhatAmdsHalfLacks) {
  write("own.hip", R"(
    #define __HIP_NO_HALF_OPERATORS__
    #define __HIP_NO_HALF_CONVERSIONS__
    #include <hip/hip_bf16.h>
    #include <hip/hip_fp16.h>
    static_assert(!std::is_convertible_v<half, float> && !std::is_convertible_v<float, half>);
    __device__ char operator+(half, half);
    __device__ char atomicAdd(half*, half);
    __device__ char __hmax2(half2, half2);
    __device__ char make_bfloat162(__hip_bfloat16, __hip_bfloat16);
    __global__ void kernel(half a, half2 b, __hip_bfloat16 c) {
      static_assert(sizeof(a + a) + sizeof(atomicAdd(&a, a)) + sizeof(__hmax2(b, b)) + sizeof(make_bfloat162(c, c)) == 4);
    })");
  const Outcome outcome = run_here(cc() + Command{"--offload-arch=gfx906", "-fsyntax-only", "own.hip"});
  EXPECT_TRUE(outcome.ok()) << outcome;
}

TEST_F(Headers, HostCodeMayUseX86IntrinsicsInASourceForSpirv) {
  write("host.hip", R"(
    #include <xmmintrin.h>
    #include <immintrin.h>
    static_assert(__SSE2__);
    __m128i twice(__m128i a) { return _mm_add_epi32(a, a); })");
  const Outcome outcome = run_here(cc() + Command{"--offload-arch=spirv", "-fsyntax-only", "host.hip"});
  EXPECT_TRUE(outcome.ok()) << outcome;
}

// A driver that lacks either type would refuse the whole module.
TEST_F(Headers, SmallFloatsNeedNeitherHalfNorDoubleInSpirv) {
  REQUIRE_TRANSLATOR();
  write("small.hip", R"(
    #include <hip/hip_fp8.h>
    __global__ void kernel(half2* a, half2 b, __hip_bfloat16* c, __hip_fp8_e4m3* d, long long e) {
      atomicAdd(a, h2exp(__hfma2(a[1], b, half2(e, d->operator half()))));
      *d = __hfma(c[0], c[1], e);
    })");
  must_run_here(cc() + Command{"--offload-device-only", "-S", "-emit-llvm", "small.hip", "-o", "small.ll"});
  const std::string code = read_file(path("small.ll"));
  EXPECT_THAT(code, HasSubstr("fmul"));
  EXPECT_THAT(matches(code, R"([ (](half|double)\b)"), testing::IsEmpty());
}

// Every word in the headers becomes a macro that cannot compile, unless it belongs to the language or to HIP itself.
TEST_F(Headers, SurviveAMacroOfEveryNameThatIsNotTheirs) {
  std::set<std::string> words = {"N", "T", "native_sin"};
  std::string standard;
  std::string ours;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("include/hip"))) {
    const std::string text = entry.is_directory() ? "#error" : read_file(entry.path());
    if (text.find("#error") != text.npos) continue;
    for (const std::string& word : matches(text, R"(\b(?!hip|HIP|defined\b)([A-Za-z]\w*))")) words.insert(word);
    for (const std::string& line : matches(text, R"(\n(#include <.*>))")) standard += line + '\n';
    const Path name = entry.path().lexically_relative(source_path("include"));
    if (name.parent_path() == "hip") ours += concat("#include <", name.string(), ">\n");
  }
  const Command clang = {llvm_tool(19, "clang++"),
                         "-I",
                         source_path("include"),
                         "-nogpuinc",
                         "-nogpulib",
                         "-fsyntax-only",
                         "-ferror-limit=0",
                         "-fno-spell-checking",
                         "-fno-caret-diagnostics"};
  const Command host = {"--cuda-host-only", "--offload-arch=gfx906"};

  // Clang tells which words are neither keywords, global names, the standard library's nor the names of fields.
  std::string probes = ours;
  for (const std::string& word : words) {
    probes += concat("namespace __probe { using ::", word, "; }\nnamespace __probe_std { using std::", word, "; }\n");
  }
  write("probes.hip", probes);
  const std::string errors = run_here(clang + host + Command{"probes.hip"}).err;
  write("fields.hip", ours);
  const std::string fields = run_here(clang + host + Command{"-Xclang", "-ast-list", "fields.hip"}).out;
  const char* owned = R"(\n(?:hip|HIP_|dim3|textureReference|cooperative_groups|__hfb::_LaneGroup|\().*::(\w+)(?=\n))";
  for (const std::string& field : matches(fields, owned)) words.erase(field);
  std::string macros = "#define min(a, b) @\n#define max(a, b) @\n";
  for (const std::string& word : words) {
    const auto is_absent_from = [&](const char* scope) {
      return errors.find(concat("no member named '", word, "' in ", scope)) != errors.npos;
    };
    if (is_absent_from("the global") && is_absent_from("namespace 'std'")) macros += concat("#define ", word, " @\n");
  }
  for (const char* word : {" N ", " lanes ", " predicate ", " property "}) EXPECT_THAT(macros, HasSubstr(word));

  write("macros.hip", concat("#include <hip/detail/keywords.h>\n", standard, "#undef HIP_DETAIL_KEYWORDS_H\n",
                             "#define __glibcxx_assert_fail __declared_again\n", macros, ours, R"(
    __global__ void __launch_bounds__(64, 2) __kernel_of_a_user(float4* __out) {
      __shared__ __align__(16) int __tile;
      assert(atomicExch(&__tile, __shfl_xor(threadIdx.x, 1)));
      *__out *= __sinf(__out->x);
    })"));
  for (const Command& pass :
       {host, {"--cuda-device-only", "--offload-arch=gfx906"}, {"--cuda-device-only", "--offload=spirv64"}}) {
    const Outcome outcome = run_here(clang + pass + Command{"macros.hip"});
    EXPECT_TRUE(outcome.ok()) << outcome;
  }
}

TEST_F(Headers, ThinOnesServeAndThePlatformIsAmds) {
  REQUIRE_BACKEND(TestBackend::hsa);
  write("thin.hip", R"(
    #if !__HIP_PLATFORM_AMD__
    #error
    #endif
    #include <hip/hip_vector_types.h>
    #include <hip/device_functions.h>
    #include <hip/hip_ext.h>
    __managed__ long sum;
    __global__ void add(int2 pair, long more) { sum = pair.x + pair.y + more; }
    int main() {
      hipExtLaunchKernelGGL(add, 1, 1, 0, nullptr, nullptr, nullptr, 0, make_int2(INT_MAX, -7), HIP_VERSION_MAJOR);
      return hipDeviceSynchronize() || !printf("%ld", sum);
    })");
  must_run_here(cc() + Command{"--offload-arch=gfx906", "thin.hip"});
  EXPECT_EQ(output_of("a.out", TestBackend::hsa), "2147483647");
}

TEST_F(Headers, HostCodeKeepsAKernelInAFunctionPointer) {
  REQUIRE_TRANSLATOR();
  write("pointers.hip", R"(
    #include <hip/hip_ext.h>
    template <int digit> static __global__ void append(long* number) { *number = 10 * *number + digit; }
    __global__ void append_digit(long* number, long digit) { *number = 10 * *number + digit; }
    using Kernel = void (*)(long*);
    void launch(Kernel kernel, long* number) { kernel<<<1, 1>>>(number); }
    int main(int count, char**) {
      long* number = nullptr;
      if (hipHostMalloc(&number, sizeof *number)) return 1;
      *number = 0;
      Kernel chosen = append<9>;
      if (count == 1) chosen = append<1>;
      for (Kernel kernel : {chosen, &append<2>}) launch(kernel, number);
      void (*plain)(long*, long) = append_digit;
      hipExtLaunchKernelGGL(plain, 1, 1, 0, nullptr, nullptr, nullptr, 0, number, 3);
      const hipLaunchConfig_t config = {1, 1, 0, nullptr, nullptr, 0};
      return hipLaunchKernelEx(&config, append_digit, number, 4) || hipDeviceSynchronize() || !printf("%ld", *number);
    })");
  must_run_here(cc() + Command{"--offload-arch=gfx906,spirv", "-Wall", "-Wextra", "-Werror", "pointers.hip"});
  for (const TestBackend backend : kAllBackends) {
    REQUIRE_BACKEND(backend);
    EXPECT_EQ(output_of("a.out", backend), "1234") << backend_name(backend);
  }
}

TEST_F(Headers, AreNeverMixedWithAmds) {
  create_directories(path("rocm/hip"));
  for (const char* name : {"hip_runtime_api.h", "hip_gl_interop.h"}) write(Path("rocm/hip") / name, "#error theirs");
  write("rocm/library.h", "#include <hip/hip_runtime_api.h>");
  write("whole.hip", "#include <library.h>\nhipError_t status;");
  write("absent.hip", "#include <hip/hip_gl_interop.h>");
  const Command check = {"--offload-arch=gfx906", "-fsyntax-only"};
  must_run_here(cc() + check + Command{"-Irocm", "whole.hip"});
  EXPECT_TRUE(run_here(cc() + check + Command{"whole.hip"}, {{"CPATH", path("rocm")}}).ok());
  EXPECT_THAT(refusal(check + Command{"-I", "rocm", "absent.hip"}),
              HasSubstr("hip-fatbin has no <hip/hip_gl_interop.h>"));
  EXPECT_THAT(refusal(check + Command{"-DHIP_INCLUDE_HIP_HIP_RUNTIME_API_H", "-Irocm", "whole.hip"}),
              HasSubstr("AMD's HIP headers have been included"));
}

TEST_F(Headers, WhatSpirvCannotDoIsRefusedByName) {
  REQUIRE_TRANSLATOR();
  const std::pair<const char*, const char*> cases[] = {
      {R"(asm volatile("s_nop 0");)", "SPIR-V has no inline assembly, which kernel(int*) uses"},
      {"*out = __builtin_amdgcn_ds_swizzle(*out, 0xc000);", "no rotating or FFT swizzle"},
      {"*out = __shfl_sync(0xffffffff, *out, 0);", "a mask of lanes must have 64 bits"},
      {"using namespace cooperative_groups; tiled_partition<64>(this_thread_block());", "a warp has 32 lanes"}};
  for (const auto& [body, cause] : cases) {
    write("kernel.hip",
          concat("#include <hip/hip_cooperative_groups.h>\n__global__ void kernel(int* out) {", body, '}'));
    EXPECT_THAT(refusal({"--offload-arch=spirv", "--genco", "kernel.hip"}), HasSubstr(cause));
  }
}

// As libstdc++ has had it since release 14.
TEST_F(Headers, KernelsMayUseWhatChecksItsPreconditions) {
  REQUIRE_TRANSLATOR();
  write("checks.hip", R"(
    namespace std {
    inline void __glibcxx_assert_fail() {}
    constexpr int positive(int x) { return __builtin_is_constant_evaluated() && x < 0 ? std::__glibcxx_assert_fail(), 0 : x; }
    }
    #include <hip/hip_runtime.h>
    #include <array>
    __global__ void pick(std::array<int, 4> values, int* out) { *out = values[std::positive(*out)]; })");
  must_run_here(cc() + Command{"--offload-arch=gfx906,spirv", "-D_GLIBCXX_ASSERTIONS", "--genco", "checks.hip"});
  EXPECT_THAT(read_file(path("checks.hipfb")), HasSubstr("__n < this->size()"));
}

using FullHeaders = CompilerTest;

TEST_F(FullHeaders, HideEveryHeaderOfAmds) {
  const Path theirs = stack_prefix(Stack::rocr_7_2, Hip::amd) / "include/hip";
  REQUIRE_TOOL(theirs / "hip_runtime_api.h");
  for (const auto& entry : std::filesystem::directory_iterator(theirs)) {
    EXPECT_TRUE(exists(source_path("include/hip") / entry.path().filename())) << entry;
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

TEST_F(Headers, TexturesAndClocksAreRefusedOnlyIfAKernelUsesThemWhereThereAreNone) {
  REQUIRE_TRANSLATOR();
  REQUIRE_BACKEND(TestBackend::opencl);
  write("lacks.hip", concat(kAnswerProgram, R"(
    #include <ctime>
    texture<float, 2> plane;
    __device__ inline float fetch() { return tex2D(plane, 0, 0); }
    __device__ inline long long now() { return clock64(); }
    clock_t on_the_host() { return std::clock(); }
    __global__ void use(float* out) { *out = USE; })"));
  EXPECT_THAT(refusal({"-DUSE=now()", "-c", "lacks.hip"}), HasSubstr("__spirv_targets_have_no_clock"));
  for (const char* target : {"--offload-arch=spirv", "--offload-arch=gfx942"}) {
    EXPECT_THAT(refusal({target, "-nogpulib", "-DUSE=fetch()", "-c", "lacks.hip"}),
                HasSubstr("__this_target_has_no_texture_units"));
  }
  EXPECT_THAT(refusal({"-DUSE=texCubemap<float>(nullptr, 0, 0, 0)", "-c", "lacks.hip"}), HasSubstr("no cube maps"));
  must_run_here(cc() + Command{"-DUSE=0", "lacks.hip"});
  EXPECT_EQ(output_of("a.out", TestBackend::opencl), "42");
}

TEST_F(Headers, ClocksOfAnAmdGpuAdvance) {
  REQUIRE_BACKEND(TestBackend::hsa);
  write("clocks.hip", R"(
    #include <hip/hip_runtime.h>
    __managed__ long long readings[2][3];
    __global__ void read_clocks(int i) { readings[i][0] = clock(), readings[i][1] = clock64(), readings[i][2] = wall_clock64(); }
    int main() {
      for (int i = 0; i < 2; ++i) read_clocks<<<1, 1>>>(i);
      if (hipDeviceSynchronize()) return 1;
      for (int i = 0; i < 3; ++i) printf("%d", readings[1][i] > readings[0][i]);
    })");
  must_run_here(cc() + Command{"--offload-arch=gfx906", "clocks.hip"});
  EXPECT_EQ(output_of("a.out", TestBackend::hsa), "111");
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
