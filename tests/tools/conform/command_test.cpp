// How `hip-fatbin conform` chooses cases, tells failures apart, reports, and refuses.
#include "tests/tools/conform/conform.h"

namespace hfb::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

const std::string kSimpleCase = "wrapper/gives-a-handle";

class Conform : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_IMAGE("gfx906.v4.hsaco"); }

  static CaseResult under_fault(const std::string& fault, const std::string& name, const Command& flags = {}) {
    return results_of(broken_runtime() + flags + Command{name}, with_fault(fault)).at(name);
  }

  static std::string refusal(const Outcome& outcome) {
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_EQ(outcome.out, "");
    return outcome.err;
  }

  // An installation in a folder of its own, with links to the given images only.
  Command installed_with(const std::vector<std::string>& images) const {
    for (const char* part : {"bin", "lib/hip_fatbin/conform"}) create_directories(folder / part);
    for (const char* part : {"bin/hip-fatbin", "lib/libhip_fatbin.so"}) copy_file(build_path(part), folder / part);
    create_symlink(build_path("include"), folder / "include");
    for (const std::string& image : images) {
      create_symlink(conformance_images() / image, folder / "lib/hip_fatbin/conform" / image);
    }
    return {folder / "bin/hip-fatbin", "conform"};
  }

  TempDir folder;
};

TEST_F(Conform, SelectsCasesByNameOrByRule) {
  EXPECT_THAT(results_of({"C3", "*/v?-zlib"}),
              ElementsAre(Key("compressed/v1-zlib"), Key("compressed/v2-zlib"), Key("compressed/v3-zlib"),
                          Key("launch/any-address-is-a-handle")));
}

TEST_F(Conform, ListsCasesWithoutLoadingTheRuntime) {
  const Outcome outcome = conform({"--list", "--runtime", "absent.so", "R10"});
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_EQ(outcome.out, "R10  unload/null-handle\nR10  unload/twice\n");
}

TEST_F(Conform, TableKeepsRequiredAndRecommendedApart) {
  const Outcome outcome = conform(broken_runtime() + Command{kSimpleCase, "guard/counts-references", "*/spirv-id-*"},
                                  with_fault("no-reference-count"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("pass   C1   wrapper/gives-a-handle\n"),
                                 HasSubstr("wrong  R2   guard/counts-references\n"),
                                 HasSubstr("required: 1 pass, 1 n/a\nrecommended: 0 pass, 1 wrong\n")));
}

TEST_F(Conform, SignalIsACrash) {
  const CaseResult found = under_fault("aborts", kSimpleCase);
  EXPECT_EQ(found.result, "crash");
  EXPECT_EQ(found.message, "the process died of signal 6 (Aborted)");
}

TEST_F(Conform, CrashInAnExitHandlerCounts) {
  EXPECT_THAT(under_fault("aborts", "exit/without-any-use").message, HasSubstr("(Aborted), in its exit handlers"));
}

TEST_F(Conform, EarlyExitWithStatusZeroIsACrash) { EXPECT_EQ(under_fault("exits", kSimpleCase).result, "crash"); }

TEST_F(Conform, CaseThatOutlastsItsLimitIsAHang) {
  EXPECT_EQ(under_fault("hangs", "exit/without-any-use", {"--time-limit", "3"}).result, "hang");
}

TEST_F(Conform, RuntimesOutputStaysTextInJson) {
  EXPECT_EQ(under_fault("aborts", kSimpleCase).output, "<last> & \"words\" \x1b[31m \uFFFD\n");
}

TEST_F(Conform, RuntimesOutputCannotControlTheTerminal) {
  EXPECT_THAT(conform(broken_runtime() + Command{kSimpleCase}, with_fault("aborts")).out,
              AllOf(HasSubstr("\\x1b[31m"), Not(HasSubstr("\x1b"))));
}

TEST_F(Conform, JUnitIsWellFormedWhateverTheRuntimePrints) {
  REQUIRE_TOOL("xmllint");
  const Path runtime = folder / "a <\"runtime\"> & more.so";
  create_symlink(broken_runtime().back(), runtime);
  const Command arguments = {"--runtime", runtime, "--format", "junit", kSimpleCase, "C4", "*/spirv-id-*"};
  write_file(folder / "report.xml", conform(arguments, with_fault("aborts")).out);
  const auto query = [&](const char* path) { return must_run({"xmllint", "--xpath", path, folder / "report.xml"}); };
  EXPECT_EQ(query("string(/testsuite/@name)"), runtime.string() + "\n");
  EXPECT_EQ(query("concat(/*/@tests, /*/@failures, /*/@errors, /*/@skipped, count(//skipped))"), "40111\n");
  EXPECT_EQ(query("string(//testcase[error/@type='crash']/system-out)"), "<last> & \"words\" \\x1b[31m \\xff\n\n");
}

TEST_F(Conform, RefusesAPatternThatMatchesNothing) {
  EXPECT_THAT(refusal(conform({"unlaod/*"})), HasSubstr("no case or rule matches 'unlaod/*'"));
}

TEST_F(Conform, RefusesAMissingLibrary) {
  EXPECT_THAT(refusal(conform({"--runtime", folder / "absent.so"})), HasSubstr("No such file"));
}

TEST_F(Conform, RefusesALibraryThatIsNoHipRuntime) {
  EXPECT_THAT(refusal(conform({"--runtime", "libm.so.6"})), HasSubstr("lacks __hipRegisterFatBinary"));
}

TEST_F(Conform, RefusesARuntimeWithNoDevice) {
  Environment environment = on_two_gpus();
  environment["SIM_GPUS"] = "";
  EXPECT_THAT(refusal(conform({}, environment)), HasSubstr("hipErrorNoDevice"));
}

TEST_F(Conform, SaysWhyABuildWithNoGpuCompilerCannotRun) {
  EXPECT_THAT(refusal(run(installed_with({}), {on_two_gpus()})), HasSubstr("only if clang 19 or later"));
}

TEST_F(Conform, NamesTheProcessorThatTheBuildLeftOut) {
  EXPECT_THAT(refusal(run(installed_with({"library.so", "gfx906.v4.hsaco"}), {on_two_gpus()})),
              HasSubstr("Add gfx90a to HIP_FATBIN_CONFORM_PROCESSORS"));
}

}  // namespace
}  // namespace hfb::test
