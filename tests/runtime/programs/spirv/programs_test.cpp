// Whole programs on the two backends that run SPIR-V.
#include <gmock/gmock.h>

#include "backends/spirv/rewrite.h"
#include "tests/runtime/programs/spirv/support.h"
#include "tests/runtime/spirv/spirv_tools.h"

namespace hfb::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

class SpirvProgram : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_BACKEND(TestBackend::level_zero); }

  Path compile(const std::string& source, const Command& flags = {}) const {
    Path output = folder_ / Path(source).stem();
    must_run(Command{build_path("bin/hip-fatbin"), "cc", "-B", toolchain_folder(), "-o", output,
                     source_path("tests/runtime/programs/spirv") / source} +
             flags);
    return output;
  }

  // The backend's usual environment, but with a module cache that starts empty.
  Environment on(TestBackend backend) const {
    Environment environment = backend_environment(backend);
    environment["HIP_FATBIN_CACHE_DIR"] = cache_;
    return environment;
  }

  Path write_bare_spirv(const Path& program) const {
    write_file(folder_ / "bare.spv", as_text(spirv_images_in(read_file(program)).at(0)));
    return folder_ / "bare.spv";
  }

  // Both rewritings of it are validated first, and the engine must be left no barrier.
  std::string run_on_cpu(const Path& program) const {
    const std::string file = read_file(program);
    EXPECT_EQ(objections_to(spirv::rewrite(spirv_images_in(file).at(0))->words), "");
    const spirv::Words words = spirv::rewrite(spirv_images_in(file).at(0), spirv::Flavour::opencl_cpu)->words;
    EXPECT_EQ(objections_to(words), "");
    EXPECT_THAT(disassemble(words), testing::Not(HasSubstr("OpControlBarrier")));
    return must_run({program}, {on(TestBackend::opencl)});
  }

  TempDir folder_;
  Path cache_ = folder_ / "cache";
};

class SpirvBackend : public SpirvProgram, public testing::WithParamInterface<TestBackend> {
 protected:
  // The engine then compiles each kernel when it is launched, on a thread of its own.
  RunOptions with_cold_engine() const {
    Environment environment = on(GetParam());
    environment["POCL_CACHE_DIR"] = folder_ / "engine-cache";
    return {environment};
  }
};

INSTANTIATE_TEST_SUITE_P(, SpirvBackend, testing::Values(TestBackend::level_zero, TestBackend::opencl),
                         testing::PrintToStringParamName());

TEST_P(SpirvBackend, OneLaunchBuildsOneOf200ModulesAndOutlivesTheLibrary) {
  const Path member = compile("library_member.hip", {"-c", "-fPIC"});
  must_run({"objcopy", "--wildcard", "--localize-symbol=__hip_*", member});
  const Path library = folder_ / "libmany.so";
  must_run(Command{"c++", "-shared", "-o", library} + Command(200, member));
  const Path host = compile("library_host.hip", {"-rdynamic"});
  EXPECT_EQ(must_run({host, library}, with_cold_engine()), "unregistered 200, built 1, result 42\n");
}

TEST_P(SpirvBackend, ReturningFromMainDuringALaunchExitsCleanly) {
  const Outcome outcome = run({compile("probe.hip"), "--leave"}, with_cold_engine());
  EXPECT_TRUE(outcome.ok() && outcome.err.empty()) << outcome;
}

TEST_P(SpirvBackend, BareSpirvLoadsAsAModule) {
  const Path probe = compile("probe.hip");
  EXPECT_EQ(must_run({probe, write_bare_spirv(probe)}, {on(GetParam())}), "image file, built 1, result 42\n");
}

TEST_F(SpirvProgram, WarpsThatGoTheirOwnWaysGetRightAnswersOnTheCpu) {
  for (const char* optimization : {"-O0", "-O2"}) {
    EXPECT_EQ(run_on_cpu(compile("divergence.hip", {optimization, "-g"})), "done\n") << optimization;
  }
}

TEST_F(SpirvProgram, BarrierOnTheCpuWaitsUntilEachThreadHasReturnedOrIsAtSomeBarrier) {
  for (const char* optimization : {"-O0", "-O2"}) {
    EXPECT_EQ(run_on_cpu(compile("barriers.hip", {optimization})), "50 1 0\n50 1 0\n50 1 0\n50 1 0\n50 1 0\n50 1 0\n")
        << optimization;
  }
}

TEST_F(SpirvProgram, ThreadsOnTheCpuWaitRecurseAndKeepLargeArrays) {
  for (const char* optimization : {"-O0", "-O2"}) {
    EXPECT_EQ(run_on_cpu(compile("threads.hip", {optimization})), "done\n") << optimization;
  }
}

TEST_F(SpirvProgram, WhatTheCpuCannotRunIsAnErrorThatNamesTheCause) {
  const Outcome outcome = run({compile("threads.hip"), "--beyond"}, {on(TestBackend::opencl)});
  EXPECT_THAT(outcome.out, StartsWith("hipErrorNotSupported\nhipErrorInvalidConfiguration\nhipErrorLaunchFailure\n"
                                      "hipSuccess 50005000\n"));
  EXPECT_THAT(outcome.out, testing::EndsWith("Assertion `lock == nullptr' failed.\nhipErrorLaunchFailure\n"));
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("a warp call within recursion"), HasSubstr("local variables"),
                                          HasSubstr("raise hipLimitStackSize")));
}

TEST_F(SpirvProgram, WarmStartBuildsNothingAndADamagedCacheIsRebuilt) {
  const Path probe = compile("probe.hip");
  Environment environment = on(TestBackend::level_zero);
  const auto start = [&] { return must_run({probe}, {environment}); };
  const std::string cold = "image spirv, built 1, result 42\n";
  const std::string warm = "image spirv, built 0, result 42\n";
  EXPECT_EQ(start(), cold);
  EXPECT_EQ(start(), warm);

  const Path entry = fs::directory_iterator(cache_ / "level-zero")->path();
  std::string content = read_file(entry);
  content[content.size() / 2] ^= 1;
  write_file(entry, content);
  EXPECT_EQ(start(), cold);
  EXPECT_EQ(start(), warm);

  for (const Path& unusable : {Path("off"), probe / "below-a-file"}) {
    environment["HIP_FATBIN_CACHE_DIR"] = unusable;
    EXPECT_EQ(start(), cold);
    EXPECT_EQ(start(), cold);
  }
}

TEST_F(SpirvProgram, ManagedVariableTakesAtomicsOnEachGpuThatCanReachIt) {
  const Path program = compile("managed_variable.hip");
  Environment machine = on(TestBackend::level_zero);
  machine["ZE_CPU_SECOND_DEVICE"] = "peer";
  EXPECT_EQ(must_run({program}, {machine}), "22\n42\n");
  machine["ZE_CPU_SECOND_DEVICE"] = "other-driver";
  EXPECT_THAT(run({program}, {machine}).out, testing::AllOf(StartsWith("22\n"), HasSubstr("this GPU cannot reach")));
}

TEST_F(SpirvProgram, NativeImageIsPreferredAndOtherChipsFallBackToSpirv) {
  REQUIRE_INTEL_DRIVER();
  const Path probe = compile("probe.hip", {"--offload-arch=tgllp"});
  const auto start_on = [&](const std::string& chip) { return must_run({probe}, {capture_environment(chip, cache_)}); };
  EXPECT_THAT(start_on("tgllp"), StartsWith("image tgllp, built 0,"));
  EXPECT_EQ(must_run({probe, "--load"}, {capture_environment("tgllp", cache_)}), "tgllp: loaded\n");
  EXPECT_THAT(must_run({probe, "--load"}, {capture_environment("skl", cache_)}), HasSubstr("refused by the driver"));
  EXPECT_THAT(start_on("skl"), StartsWith("image spirv, built 1,"));
  EXPECT_THAT(start_on("skl"), StartsWith("image spirv, built 0,"));
  EXPECT_THAT(start_on("icllp"), StartsWith("image spirv, built 1,"));
  EXPECT_EQ(must_run({probe}, {on(TestBackend::level_zero)}), "image spirv, built 1, result 42\n");
}

TEST_F(SpirvProgram, NativeImageOfSpirvThatWasNotRewrittenIsRefused) {
  REQUIRE_INTEL_DRIVER();
  const Path probe = compile("probe.hip");
  must_run({"ocloc", "compile", "-spirv_input", "-file", write_bare_spirv(probe), "-device", "tgllp", "-options",
            "-ze-take-global-address", "-output", "native", "-output_no_suffix"},
           {.directory = folder_.path()});
  const Outcome outcome = run({probe, folder_ / "native"}, {capture_environment("tgllp", cache_)});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("had not rewritten, which mirror needs"));
}

}  // namespace
}  // namespace hfb::test
