#include <csignal>

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/fat_binary.h"
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kBoth = "--offload-arch=gfx906,spirv";

// It includes little, which makes it quick to compile.
constexpr std::string_view kBareKernel = R"(
  #include <hip/hip_runtime_api.h>
  __global__ void kernel(int* out) { *out = 1; })";

class Cc : public CompilerTest {
 protected:
  void SetUp() override {
    CompilerTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    REQUIRE_TRANSLATOR();
    write("answer.hip", kAnswerProgram);
    write("bare.hip", kBareKernel);
  }

  // Each image of the fat binary that these flags make of bare.hip, as "target" or "target vN".
  std::vector<std::string> images_with(const Command& flags) const {
    must_run_here(cc() + flags + Command{"--offload-device-only", "bare.hip"});
    const std::string bytes = read_file(path("bare.hipfb"));
    const Result<FatBinary> container = parse_fat_binary({0, as_bytes(bytes)});
    if (!container) return {container.error().message};
    std::vector<std::string> names;
    for (const Image& image : container->images) {
      EXPECT_EQ(image.offset % kImageAlignment, 0);
      const Result<CodeObjectHeader> header = parse_code_object_header(image.stored);
      names.push_back(header ? concat(to_string(header->target), " v", header->version) : to_string(image.target));
    }
    return names;
  }

  void write_rdc_sources() const {
    write("callee.hip",
          "#include <hip/hip_runtime_api.h>\n__device__ int half = 21; __device__ int twice(int x) { return 2 * x; }");
    write("device_only.hip", "__device__ int same(int x) { return x; }");
    write("caller.hip", concat("extern __device__ int half; __device__ int twice(int); __device__ int same(int);\n",
                               "#define ANSWER same(twice(half))\n", kAnswerProgram));
  }

  void expect_answer_everywhere(const Path& program) const {
    for (const TestBackend backend : {TestBackend::hsa, TestBackend::opencl}) {
      REQUIRE_BACKEND(backend);
      EXPECT_EQ(output_of(program, backend), "42") << backend;
    }
  }
};

TEST_F(Cc, BuildsSpirvWhenGivenNoTarget) { EXPECT_THAT(images_with({}), ElementsAre("spirv")); }

TEST_F(Cc, PutsEachTargetInOneBundleOnce) {
  EXPECT_THAT(images_with({kBoth, "--offload-arch", "gfx90a:xnack+", "--offload-arch=gfx906"}),
              ElementsAre("gfx906 v5", "spirv", "gfx90a:xnack+ v5"));
}

TEST_F(Cc, UsesTheOldestCodeObjectVersionThatServes) {
  REQUIRE_TOOL(llvm_tool(15, "clang++"));
  REQUIRE_TOOL(llvm_tool(22, "clang++"));
  EXPECT_THAT(images_with({"--clang=22", "--offload-arch=gfx906,gfx1100,gfx9-generic"}),
              ElementsAre("gfx906 v5", "gfx1100 v5", "gfx9-generic v6"));
  EXPECT_THAT(images_with({"--clang=15", "--offload-arch=gfx906"}), ElementsAre("gfx906 v4"));
  EXPECT_THAT(images_with({"-mcode-object-version=4", "--offload-arch=gfx906"}), ElementsAre("gfx906 v4"));
}

TEST_F(Cc, TakesTargetsAsTheOtherSubcommandsDo) {
  EXPECT_THAT(images_with({"--offload-arch=GFX906:XNACK-,SPIRV,gfx908", "--no-offload-arch=Gfx908"}),
              ElementsAre("gfx906:xnack- v5", "spirv"));
  EXPECT_THAT(refusal({"--offload-arch=gfx1030:xnack+", "bare.hip"}), HasSubstr("gfx1030 has no xnack"));
}

TEST_F(Cc, MixesHipWithCAndCxxAndArchives) {
  write("in c.c", "int from_c(void) { int class = 40; return class; }");
  write("in_cxx.cpp", "#include <hip/hip_runtime.h>\nint from_cxx() { return make_int2(1, EXTRA).y; }");
  write("main.txt", R"(
    #include <hip/hip_runtime.h>
    extern "C" int from_c();
    int from_cxx();
    __managed__ int sum;
    __global__ void add(int a, int b) { sum = a + b; }
    int main() { add<<<1, 1>>>(from_c(), from_cxx()); return hipDeviceSynchronize() || !printf("%d", sum); })");
  write("flags", "-D 'EXTRA=1 + 1' -std=c++20 -std=c99 -Wall -Werror");
  must_run_here(cc() + Command{"@flags", "-c", "in c.c"});
  must_run_here({"ar", "rc", "libpart.a", "in c.o"});
  must_run_here(
      cc() + Command{kBoth, "@flags", "-g", "-x", "hip", "main.txt", "-x", "none", "in_cxx.cpp", "-L", ".", "-lpart"});
  expect_answer_everywhere("a.out");
}

TEST_F(Cc, SharedLibraryWithCompressedCodeServesAPlainProgram) {
  must_run_here(cc() +
                Command{kBoth, "--offload-compress", "-Dmain=run", "-shared", "answer.hip", "-o", "libanswer.so"});
  EXPECT_THAT(read_file(path("libanswer.so")), HasSubstr("CCOB"));
  write("main.cpp", "int run(); int main() { return run(); }");
  must_run_here({"c++", "main.cpp", path("libanswer.so")});
  expect_answer_everywhere("a.out");
}

TEST_F(Cc, RdcLinksAcrossFilesInOneCommand) {
  write_rdc_sources();
  must_run_here(cc() + Command{kBoth, "-fgpu-rdc", "caller.hip", "callee.hip", "device_only.hip"});
  expect_answer_everywhere("a.out");
}

TEST_F(Cc, RdcKeepsATemplateKernelForSpirv) {
  REQUIRE_BACKEND(TestBackend::opencl);
  std::string source(kAnswerProgram);
  write("template.hip", source.insert(source.find("__global__"), "template <class = void> "));
  must_run_here(cc() + Command{"--clang=19", "-fgpu-rdc", "template.hip"});
  EXPECT_EQ(output_of("a.out", TestBackend::opencl), "42");
}

TEST_F(Cc, RdcWorksWithTheOldestClang) {
  REQUIRE_TOOL(llvm_tool(15, "clang++"));
  REQUIRE_BACKEND(TestBackend::hsa);
  write_rdc_sources();
  must_run_here(cc() + Command{"--clang=15", "--offload-arch=gfx906:xnack-", "-fgpu-rdc", "caller.hip", "callee.hip",
                               "device_only.hip"});
  EXPECT_EQ(output_of("a.out", TestBackend::hsa), "42");
}

TEST_F(Cc, RdcFindsDeviceCodeAndTargetsInArchives) {
  write_rdc_sources();
  must_run_here(cc() + Command{kBoth, "-fgpu-rdc", "-c", "caller.hip", "callee.hip", "device_only.hip"});
  must_run_here({"ar", "rc", "libparts.a", "callee.o", "device_only.o"});
  must_run_here(cc() + Command{"caller.o", "-L.", "-lparts", "libparts.a"});
  expect_answer_everywhere("a.out");
}

TEST_F(Cc, RdcFindsTheMembersOfAThinArchiveAndRefusesAJoinedObject) {
  write_rdc_sources();
  must_run_here(cc() +
                Command{"--offload-arch=gfx906", "-fgpu-rdc", "-c", "caller.hip", "callee.hip", "device_only.hip"});
  must_run_here({"ld", "-r", "callee.o", "device_only.o", "-o", "joined.o"});
  EXPECT_THAT(refusal({"caller.o", "joined.o"}), HasSubstr("joined.o: `ld -r` has joined the -fgpu-rdc code of 2"));

  create_directory(path("lib"));
  must_run_here({"ar", "rcT", "lib/libthin.a", "callee.o", "device_only.o"});
  must_run_here(cc() + Command{"caller.o", "-Llib", "-lthin"});
  REQUIRE_BACKEND(TestBackend::hsa);
  EXPECT_EQ(output_of("a.out", TestBackend::hsa), "42");
}

TEST_F(Cc, SaysThatItDoesNotLinkForWindows) {
  for (const Command& target : {Command{"--target=x86_64-w64-mingw32"}, {"-target", "x86_64-pc-windows-msvc"}}) {
    EXPECT_THAT(refusal(target + Command{"bare.hip"}), HasSubstr("does not link for Windows. Compile with -c"));
  }
  must_run_here(cc() + Command{kBoth, "--target=x86_64-w64-mingw32", "-ffreestanding", "-fgpu-rdc", "-c", "bare.hip"});
  EXPECT_THAT(refusal({"bare.o"}), HasSubstr("does not link for Windows"));
}

TEST_F(Cc, RdcNamesAnObjectThatLacksATarget) {
  must_run_here(cc() + Command{"-fgpu-rdc", "-c", "bare.hip"});
  EXPECT_THAT(refusal({"--offload-arch=gfx906", "bare.o"}), HasSubstr("bare.o has no device code for gfx906"));
}

TEST_F(Cc, UndefinedDeviceSymbolsFailTheSpirvBuild) {
  write_rdc_sources();
  EXPECT_THAT(refusal({"-c", "caller.hip"}), testing::AllOf(HasSubstr("undefined in device code: half, "),
                                                            HasSubstr("twice(int)"), HasSubstr("-fgpu-rdc")));
  EXPECT_FALSE(exists(path("caller.o")));
}

TEST_F(Cc, LoopThatSumsItsCounterBuildsForSpirv) {
  write("sum.hip", concat("__device__ int last = 9;\n",
                          "__device__ int sum(int n) { int s = 0; for (int i = 0; i <= n; ++i) s += i; return s; }\n",
                          "#define ANSWER sum(last) - 3\n", kAnswerProgram));
  must_run_here(cc() + Command{"sum.hip"});
  REQUIRE_BACKEND(TestBackend::opencl);
  EXPECT_EQ(output_of("a.out", TestBackend::opencl), "42");
}

TEST_F(Cc, SanitizersAndHardeningApplyToTheHostAlone) {
  must_run_here(cc() + Command{kBoth, "-fsanitize=address,undefined", "-fcf-protection", "-c", "bare.hip"});
  EXPECT_THAT(read_file(path("bare.o")), HasSubstr("__asan_init"));
}

TEST_F(Cc, CoverageAndProfilingApplyToTheHostAlone) {
  write("bare.hip", concat(kBareKernel, "int on_the_host() { return 1; }"));
  const Command flags = {kBoth, "-fprofile-instr-generate", "-fcoverage-mapping",   "--coverage",
                         "-pg", "-finstrument-functions",   "-fstack-protector-all"};
  must_run_here(cc() + flags + Command{"-c", "bare.hip"});
  EXPECT_THAT(read_file(path("bare.o")), HasSubstr("__llvm_covmap"));
  EXPECT_TRUE(exists(path("bare.gcno")));
  must_run_here(cc() + flags + Command{"--genco", "bare.hip", "-o", "with"});
  must_run_here(cc() + Command{kBoth, "--genco", "bare.hip", "-o", "without"});
  EXPECT_TRUE(read_file(path("with")) == read_file(path("without")));
}

TEST_F(Cc, DependenciesCoverHeadersThatOnlyOnePassReads) {
  for (const char* header : {"amd.h", "spirv.h", "host.h"}) write(header, "");
  write("passes.hip", R"(
    #if !defined(__HIP_DEVICE_COMPILE__)
    #include "host.h"
    #elif defined(__AMDGCN__)
    #include "amd.h"
    #else
    #include "spirv.h"
    #endif)");
  must_run_here(cc() + Command{kBoth, "-MMD", "-c", "passes.hip", "-o", "out.o"});
  const std::string rules = read_file(path("out.d"));
  EXPECT_THAT(rules, testing::StartsWith("out.o: passes.hip"));
  for (const char* header : {"amd.h", "spirv.h", "host.h"}) EXPECT_THAT(rules, HasSubstr(header));
}

TEST_F(Cc, VerboseShowsEachCommandWithTheChosenClang) {
  REQUIRE_TOOL(llvm_tool(22, "clang++"));
  const Outcome outcome = run_here(cc() + Command{"-v", "-DTEXT=a b", "-c", "bare.hip"}, {{"HIP_FATBIN_CLANG", "22"}});
  ASSERT_TRUE(outcome.ok()) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr(llvm_tool(22, "clang++").string() + " "));
  EXPECT_THAT(outcome.err, HasSubstr(" '-DTEXT=a b' "));
  EXPECT_THAT(outcome.err, HasSubstr(llvm_tool(22, "llc").string()));
}

TEST_F(Cc, LeavesNoTemporaryFilesEvenAfterAnError) {
  create_directory(path("tmp"));
  write("broken.hip", "int main() { return nothing; }");
  EXPECT_THAT(refusal({"bare.hip", "broken.hip"}, {{"TMPDIR", path("tmp")}}),
              HasSubstr("while compiling broken.hip for spirv"));
  EXPECT_TRUE(is_empty(path("tmp")));
}

TEST_F(Cc, LeavesNoTemporaryFilesAfterAnInterrupt) {
  create_directory(path("tmp"));
  write("interrupted", "#!/bin/sh\nkill -INT $PPID $$");
  permissions(path("interrupted"), std::filesystem::perms::owner_all);
  const Outcome outcome =
      run_here(Command{"env", "--default-signal=INT"} + cc() + Command{"--clang=./interrupted", "-c", "bare.hip"},
               {{"TMPDIR", path("tmp")}});
  EXPECT_EQ(outcome.status, 128 + SIGINT) << outcome;
  EXPECT_TRUE(is_empty(path("tmp")));
}

TEST_F(Cc, NamesAMissingTool) {
  create_directory(path("empty"));
  const Environment no_path = {{"PATH", path("empty")}};
  EXPECT_THAT(refusal({"-c", "bare.hip"}, no_path), HasSubstr("cannot find clang"));
  EXPECT_THAT(refusal({"--clang=99", "-c", "bare.hip"}), HasSubstr("cannot find the compiler clang++-99"));
  const Outcome outcome =
      run_here(tool() + Command{"cc", "--clang", llvm_tool(19, "clang++"), "-c", "bare.hip"}, no_path);
  EXPECT_THAT(outcome.err, HasSubstr("clang 19 needs llvm-spirv-19"));
}

TEST_F(Cc, ExplainsMathsWithoutTheDeviceLibraries) {
  write("sine.hip", "#include <hip/hip_runtime.h>\n__global__ void sine(float* x) { *x = sinf(*x); }");
  EXPECT_THAT(refusal({"--offload-arch=gfx906", "-nogpulib", "-c", "sine.hip"}), HasSubstr("Install rocm-device-libs"));
}

TEST_F(Cc, RefusesWhatACompilerIsKnownToGetWrong) {
  REQUIRE_TOOL(llvm_tool(15, "clang++"));
  REQUIRE_TOOL(llvm_tool(22, "llc"));
  EXPECT_THAT(refusal({"--clang=15", "-c", "bare.hip"}), HasSubstr("clang 15 makes broken SPIR-V"));
  EXPECT_THAT(refusal({"--offload-new-driver", "-c", "bare.hip"}), HasSubstr("unregistered"));
  write("address.hip", concat(kBareKernel, "__device__ int pair[2]; __device__ int* second = &pair[1];"));
  EXPECT_THAT(refusal({"--clang=22", "-c", "address.hip"}), HasSubstr("clang 22 writes invalid SPIR-V for second"));
}

TEST_F(Cc, RefusesBadCommandLines) {
  EXPECT_THAT(refusal({}), HasSubstr("no input files"));
  EXPECT_THAT(refusal({"absent\n.hip"}), HasSubstr("there is no file absent\\x0a.hip"));
  EXPECT_THAT(refusal({"bare.hip", "-o"}), HasSubstr("-o needs a value"));
  EXPECT_THAT(refusal({"bare.hip", "-o", "./bare.hip"}), HasSubstr("would overwrite the input"));
  EXPECT_THAT(refusal({"-c", "bare.hip", "answer.hip", "-o", "x.o"}), HasSubstr("there are 2 sources"));
  EXPECT_THAT(refusal({"--offload-arch=sm_80", "bare.hip"}), HasSubstr("unknown target 'sm_80'"));
  EXPECT_THAT(refusal({"--offload-arch=gfx960", "bare.hip"}), HasSubstr("Did you mean gfx906?"));
  EXPECT_THAT(refusal({"-mcode-object-version=3", "bare.hip"}), HasSubstr("takes 4, 5 or 6"));
  write("loop", "@loop");
  EXPECT_THAT(refusal({"@loop"}), HasSubstr("includes itself"));
  write("flag", "-O1");
  EXPECT_THAT(refusal(Command(300, "@flag")), HasSubstr("no input files"));
  EXPECT_THAT(refusal({"."}), HasSubstr(". is a folder"));
  EXPECT_THAT(refusal({"-c", "flag"}), HasSubstr("put -x hip before"));
  EXPECT_THAT(refusal({"--offload-arch=", "bare.hip"}), HasSubstr("--offload-arch= needs a value"));
  EXPECT_THAT(refusal({"bare.hip"}, {{"TMPDIR", path("absent")}}), HasSubstr("TMPDIR"));
}

TEST_F(Cc, ProgramWithOnlyAmdCodeSaysSoOnOtherDevices) {
  REQUIRE_BACKEND(TestBackend::level_zero);
  must_run_here(cc() + Command{"--offload-arch=gfx906", "answer.hip"});
  for (const auto& [backend, device] :
       {std::pair{TestBackend::opencl, "a CPU"}, {TestBackend::level_zero, "an Intel GPU"}}) {
    const Outcome outcome = run_here({path("a.out")}, backend_environment(backend));
    EXPECT_EQ(outcome.status, 1) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(concat("It holds only AMD GPU code, and this device is ", device, '.')));
    EXPECT_THAT(outcome.err, HasSubstr("Rebuild with hip-fatbin cc --offload-arch=spirv."));
  }
}

TEST_F(Cc, IntelTargetBringsSpirvAsItsFallback) {
  REQUIRE_TOOL("ocloc");
  EXPECT_THAT(images_with({"--offload-arch=intel_gpu_tgllp"}), ElementsAre("spirv", "tgllp"));
  REQUIRE_BACKEND(TestBackend::level_zero);
  must_run_here(cc() + Command{"--offload-arch=tgllp", "answer.hip"});
  EXPECT_EQ(output_of("a.out", TestBackend::level_zero), "42");
}

}  // namespace
}  // namespace hfb::test
