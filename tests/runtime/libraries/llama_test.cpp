// Debian's unmodified llama.cpp with its default settings, on our libamdhip64 and a simulated gfx906.
#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "runtime/base/text.h"
#include "tests/runtime/libraries/on_gpu.h"
#include "tests/runtime/libraries/tiny_model.h"
#include "tests/support/stacks.h"

namespace hfb::test {
namespace {

class Llama : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_STACK(Stack::llama);
    // Its folder of backends is compiled in, but it looks in the current one too.
    for (const char* name : {"libggml-hip.so", "libggml-cpu-x64.so"})
      create_symlink(ggml_backend(name), folder_ / name);
  }

  Outcome run_program(const Command& command, Hip hip = Hip::ours) const {
    // The cache of Debian's comgr 7.0 takes all compressed bundles for one, clang's own too.
    const Environment environment = {{"HIP_FATBIN_LOG", "info"},
                                     {"AMD_COMGR_CACHE", "0"},
                                     {"ROCBLAS_TENSILE_LIBPATH", tensile_folder(libraries_)},
                                     {"GGML_NO_BACKTRACE", "1"}};
    return run(
        on_stack(Stack::llama, command, {.hip = hip, .environment = environment, .libraries = {libraries_ / "llama"}}),
        {.directory = folder_.path(), .time_limit = std::chrono::minutes(5)});
  }

  const Path libraries_ = stack_libraries(Stack::llama);
  TempDir folder_;
};

std::vector<std::string> first_tokens(const std::string& text, std::size_t count) {
  const std::regex word("t[0-9]+");
  std::vector<std::string> tokens(std::sregex_token_iterator(text.begin(), text.end(), word), {});
  tokens.resize(std::min(tokens.size(), count));
  return tokens;
}

TEST_F(Llama, PicksTheTokensOfItsCpuBackendThroughGraphsAndOncePruned) {
  write_file(folder_ / "tiny.gguf", tiny_llama_model());
  // It can exit before its logger has printed the last token, so it is asked for more than are compared.
  const Command generate = {stack_prefix(Stack::llama) / "bin/llama-completion",
                            "-m",
                            "tiny.gguf",
                            "-p",
                            "hi",
                            "-n",
                            "20",
                            "--temp",
                            "0",
                            "-t",
                            "1",
                            "-no-cnv"};
  const std::vector<std::string> expected = first_tokens(run_program(generate + Command{"-dev", "none"}).out, 16);
  ASSERT_EQ(expected.size(), 16U);
  EXPECT_GT(std::set(expected.begin(), expected.end()).size(), 8U);

  const Outcome outcome = run_program(generate + Command{"-dev", "ROCm0", "-ngl", "99"});
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_EQ(first_tokens(outcome.out, 16), expected);
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("hip-fatbin: using the hsa backend"));
  EXPECT_THAT(outcome.err, ::testing::ContainsRegex("hip-fatbin: a graph of [1-9][0-9]+ nodes is instantiated"));

  remove(folder_ / "libggml-hip.so");
  must_run({build_path("bin/hip-fatbin"), "prune", "--keep", "gfx906", "--strip-debug", "--compress", "-o",
            folder_ / "libggml-hip.so", ggml_backend("libggml-hip.so")});
  EXPECT_LE(file_size(folder_ / "libggml-hip.so"), 25'000'000U);
  for (const Hip hip : {Hip::ours, Hip::amd}) {
    const Outcome pruned = run_program(generate + Command{"-dev", "ROCm0", "-ngl", "99"}, hip);
    EXPECT_EQ(first_tokens(pruned.out, 16), expected) << pruned;
    EXPECT_EQ(pruned.err.find("hip-fatbin: using") != std::string::npos, hip == Hip::ours);
  }
}

TEST_F(Llama, OwnTestsOfSomeOperationsPass) {
  const Path program = stack_prefix(Stack::llama) / "libexec/x86_64-linux-gnu/llama.cpp-tests/test-backend-ops";
  const Outcome outcome =
      run_program({program, "test", "-b", "ROCm0", "-o", "SCALE,SQR,SIN,CLAMP,SUM,MEAN,ARANGE,DUP,SET"});
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_THAT(outcome.out, ::testing::ContainsRegex("[1-9][0-9]+/[1-9][0-9]+ tests passed"));
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("hip-fatbin: using the hsa backend"));
}

}  // namespace
}  // namespace hfb::test
