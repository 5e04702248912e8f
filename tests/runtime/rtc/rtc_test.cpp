// hipRTC, through the programs in this folder and the example.
#include <cstdlib>

#include "runtime/base/text.h"
#include "tests/support/stacks.h"
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kWritesValue = R"(extern "C" __global__ void k(int* out) { *out = VALUE; })";
constexpr const char* kFailed = "HIPRTC_ERROR_COMPILATION\n";

class Rtc : public CompilerTest {
 protected:
  void SetUp() override {
    CompilerTest::SetUp();
    REQUIRE_BACKEND(TestBackend::hsa);
    create_directory(path("tmp"));
  }

  void TearDown() override { EXPECT_TRUE(!exists(path("tmp")) || is_empty(path("tmp"))); }

  Environment environment(TestBackend backend, Environment settings = {}) const {
    settings.insert({{"PATH", concat(toolchain_folder().native(), ':', std::getenv("PATH"))},
                     {"HIP_FATBIN_RTC", "clang"},
                     {"HIP_FATBIN_CACHE_DIR", "off"},
                     {"TMPDIR", path("tmp")}});
    settings.merge(backend_environment(backend));
    return settings;
  }

  std::string client(const Command& script, const Environment& settings = {},
                     TestBackend backend = TestBackend::hsa) const {
    return must_run(Command{build_path("tests/rtc_client")} + script,
                    {.environment = environment(backend, settings), .directory = path("")});
  }

  void write_script(const Path& name, std::string_view text) const {
    write(name, concat("#!/bin/sh\n", text, '\n'));
    permissions(path(name), std::filesystem::perms::owner_all);
  }
};
using FullRtc = Rtc;

TEST_F(Rtc, ExampleGivesTheRightResultOnEveryBackend) {
  REQUIRE_TRANSLATOR();
  must_run_here(cc() + Command{"-Wall", "-Werror", source_path("examples/runtime_compile.hip"), "-lhiprtc"});
  for (const TestBackend backend : kAllBackends) {
    REQUIRE_BACKEND(backend);
    const Outcome outcome = run_here({path("a.out")}, environment(backend, {{"HIP_FATBIN_CACHE_DIR", path("cache")}}));
    EXPECT_THAT(outcome.out, EndsWith(": correct\n")) << outcome;
  }
}

TEST_F(Rtc, LowersTheNamesOfTemplatesOverloadsStaticsAndVariables) {
  REQUIRE_TRANSLATOR();
  REQUIRE_BACKEND(TestBackend::opencl);
  const char* const source = R"(
    namespace n { __device__ int table[2] = {1, 2}; }
    template <int N> __constant__ int number = N;
    template <class T, int N> __global__ void k(T* out) { *out = N + n::table[1]; }
    static __global__ void hidden(int* out) { *out = 5; } // no newline)";
  Command script = {"option", "-Wall", "option", "-Werror"};
  for (const char* expression : {"k<int, 40>", "&n::table", "number<3>", "hidden"}) {
    script = script + Command{"expression", expression};
  }
  script = script + Command{"compile", source, "run", "_Z1kIiLi40EEvPT_", "run", "_ZL6hiddenPi"};
  for (const TestBackend backend : {TestBackend::hsa, TestBackend::opencl}) {
    EXPECT_EQ(client(script, {}, backend), "_Z1kIiLi40EEvPT_\n_ZN1n5tableE\n_Z6numberILi3EE\n_ZL6hiddenPi\n42\n5\n");
  }
  EXPECT_EQ(client({"expression", "static_cast<void (*)(float*)>(twice)", "expression", "été", "compile",
                    "__global__ void twice(int*) {} __global__ void twice(float*) {} __device__ int été;"}),
            "_Z5twicePf\nété\n");
}

TEST_F(Rtc, LinksTheBitcodeOfTwoPrograms) {
  REQUIRE_TRANSLATOR();
  REQUIRE_BACKEND(TestBackend::opencl);
  const Command caller = {
      "option", "-fgpu-rdc", "option", "-DVALUE=half() * 2", "compile", concat("__device__ int half();", kWritesValue)};
  const Command callee = {"option", "-fgpu-rdc", "compile", "__device__ int half() { return 21; }"};
  for (const TestBackend backend : {TestBackend::hsa, TestBackend::opencl}) {
    EXPECT_EQ(client(caller + callee + Command{"link", "run", "k"}, {}, backend), "42\n");
  }
  EXPECT_EQ(client(caller + Command{"link"}), "HIPRTC_ERROR_LINKING\n");
}

TEST_F(Rtc, LogNamesTheProgramAndTheCause) {
  EXPECT_THAT(client({"name", "a \"b\"\\\n#error", "compile", "\n#warning careful\nint x = y;"}),
              AllOf(StartsWith(kFailed), HasSubstr("a \"b\"\\\\x0a#error:2:2: warning: careful"),
                    HasSubstr(":3:9: error: use of undeclared identifier 'y'")));
  EXPECT_THAT(client({"expression", "absent", "compile", "int x;"}),
              AllOf(StartsWith(kFailed), HasSubstr("name expression:1:2: error")));
  EXPECT_THAT(client({"option", "--gpu-architecture=sm_70", "compile", "int x;"}), HasSubstr("unknown target 'sm_70'"));
  EXPECT_THAT(client({"compile", "int x;"}, {{"SIM_GPUS", ""}}), HasSubstr("there is no current device"));
  EXPECT_THAT(client({"compile", "int x;"}, {{"PATH", ""}}), HasSubstr("cannot find clang"));
  EXPECT_THAT(client({"compile", "int x;"}, {{"TMPDIR", path("absent")}}), HasSubstr("TMPDIR"));
  EXPECT_THAT(client({"compile", "int x;"}, {{"HIP_FATBIN_RTC", "nvcc"}}), HasSubstr("is not one of amd, clang"));
}

TEST_F(Rtc, NamesAndOptionsStayTextAndMakeNoFile) {
  const std::string absolute = path("absolute.h");
  const std::string source =
      concat("#include \"../../up.h\"\n#include <a/$(b).h>\n#include \"", absolute, "\"\n", kWritesValue);
  EXPECT_EQ(client({"name",         "../../program", "header",      "../../up.h",
                    "#define A 30", "header",        "a/$(b).h",    "#include \"c.h\"",
                    "header",       "a/c.h",         "#define B 2", "header",
                    absolute,       "#define C 1",   "option",      "-DVALUE=A + B + C + sizeof \"`>shell`\"",
                    "compile",      source,          "run",         "k"},
                   {{"HIP_FATBIN_RTC", ""}}),
            "42\n");
  for (const char* option : {"-oout", "-MFout", "-save-temps", "-ftime-trace=out", "@file", "other.hip", "-E"}) {
    EXPECT_THAT(client({"option", option, "compile", "int x;"}),
                AllOf(StartsWith(kFailed), HasSubstr("hipRTC does not take the option")));
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path("")), {}), 1);
}

TEST_F(Rtc, CacheSparesTheCompileUntilAHeaderOnDiskChanges) {
  write_script("clang", concat("echo \"$*\" >> commands; exec ", llvm_tool(19, "clang++").native(), " \"$@\""));
  const Environment settings = {{"HIP_FATBIN_CACHE_DIR", path("cache")}, {"HIP_FATBIN_CLANG", path("clang")}};
  const auto expect = [&](const char* value, bool compiles) {
    write("value.h", concat("#warning careful\n#define VALUE ", value));
    write("commands", "");
    EXPECT_THAT(
        client({"option", "-I.", "compile", concat("#include <value.h>\n", kWritesValue), "run", "k"}, settings),
        AllOf(HasSubstr("warning: careful"), EndsWith(concat(value, '\n'))));
    EXPECT_EQ(read_file(path("commands")).find(" -c ") != std::string::npos, compiles) << value;
  };
  expect("41", true);
  expect("41", false);
  expect("42", true);
}

// The source is larger than a socket's buffer.
TEST_F(Rtc, WorksWhateverTheHostDoesWithSignalsAndSurvivesItsWorker) {
  write("large.hip", concat("#define VALUE 42\n", std::string(1 << 20, ' '), kWritesValue));
  EXPECT_EQ(client({"hostile", "compile-file", "large.hip", "run", "k"}), "42\n");

  write_script("clang", "kill -TERM $PPID; exec sleep 60");
  EXPECT_THAT(client({"hostile", "compile", "int x;"}, {{"HIP_FATBIN_CLANG", path("clang")}}),
              AllOf(StartsWith(kFailed), HasSubstr("ended with no result")));

  // An installation whose command is missing, and then one whose command reads nothing.
  create_directory(path("lib"));
  create_directory(path("bin"));
  copy_file(build_path("lib/libhip_fatbin_rtc.so.0"), path("lib/libhip_fatbin_rtc.so.0"));
  const Command script = {"option", "--offload-arch=spirv", "compile-file", "large.hip"};
  EXPECT_THAT(client(script, {{"LD_LIBRARY_PATH", "lib"}}), HasSubstr("which is missing"));
  write_script("bin/hip-fatbin", "exit 1");
  EXPECT_THAT(client(script, {{"LD_LIBRARY_PATH", "lib"}}), HasSubstr("ended with no result"));
}

TEST_F(FullRtc, AnswersAsAmdsLibraryDoes) {
  REQUIRE_STACK(Stack::rocr_7_2, Hip::amd);
  must_run_here({"gcc", "-isystem", source_path("include"), source_path("tests/runtime/rtc/calls.c"),
                 stack_libraries(Stack::rocr_7_2, Hip::amd) / "libhiprtc.so.7", "-Wl,--allow-shlib-undefined", "-o",
                 "theirs"});
  const std::string ours = must_run({build_path("tests/rtc_calls")}, {.environment = environment(TestBackend::hsa)});
  EXPECT_THAT(ours, HasSubstr("\n_Z1kILi7EEvPi\n"));
  EXPECT_EQ(ours, must_run(on_stack(Stack::rocr_7_2, {path("theirs")}, {.hip = Hip::amd})));
}

TEST_F(FullRtc, UsesAmdsLibraryWhereItIsInstalled) {
  REQUIRE_STACK(Stack::rocr_7_2);
  const auto outcome_of = [&](const Command& script) {
    const StackOptions options = {.environment = {{"HIP_FATBIN_LOG", "info"}, {"TMPDIR", path("tmp")}}};
    return run_here(on_stack(Stack::rocr_7_2, Command{build_path("tests/rtc_client")} + script, options));
  };
  const Outcome good = outcome_of({"name", "../../program", "header", "a/value.h", "#define VALUE 42", "expression",
                                   "k", "compile", concat("#include <a/value.h>\n", kWritesValue), "run", "k"});
  EXPECT_EQ(good.out, "k\n42\n") << good;
  EXPECT_THAT(good.err, AllOf(HasSubstr("hipRTC uses AMD's libhiprtc"), Not(HasSubstr("uses clang"))));
  EXPECT_THAT(outcome_of({"compile", "int x = y;"}).out,
              AllOf(StartsWith(kFailed), HasSubstr("undeclared identifier")));
  EXPECT_THAT(outcome_of({"header", "../up.h", "int y;", "compile", "int x;"}).err, HasSubstr("uses clang"));
}

}  // namespace
}  // namespace hfb::test
