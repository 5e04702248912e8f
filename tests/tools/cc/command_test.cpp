// The hip-fatbin command as a whole, and `devices`.
#include "tests/tools/cc/cc_support.h"

namespace hfb::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

Outcome devices(const Environment& environment) {
  return run(tool() + Command{"devices"}, {.environment = environment});
}

TEST(Command, HelpHasAnExampleForEachSubcommand) {
  const std::string overview = must_run(tool() + Command{"--help"});
  for (const std::string name : {"cc", "devices"}) {
    EXPECT_THAT(overview, HasSubstr("\n  hip-fatbin " + name));
    EXPECT_THAT(must_run(tool() + Command{name, "--help"}), HasSubstr("Example:\n  hip-fatbin " + name));
  }
}

TEST(Command, ReportsItsVersion) {
  EXPECT_THAT(must_run(tool() + Command{"--version"}), ContainsRegex("^hip-fatbin [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
}

TEST(Command, MisuseExitsWithTwo) {
  for (const auto& [arguments, complaint] : std::map<Command, std::string>{
           {{}, "subcommand is required"}, {{"compile"}, "no subcommand 'compile'"}, {{"devices", "--all"}, "--all"}}) {
    const Outcome outcome = run(tool() + arguments);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
  }
}

TEST(Devices, ShowsEachAmdGpuWithItsTargets) {
  REQUIRE_BACKEND(TestBackend::hsa);
  Environment environment = backend_environment(TestBackend::hsa);
  environment["SIM_GPUS"] = "gfx906,gfx1030";
  environment["HIP_VISIBLE_DEVICES"] = "1";
  const Outcome outcome = devices(environment);
  ASSERT_TRUE(outcome.ok()) << outcome;
  EXPECT_THAT(outcome.out, ContainsRegex("hsa: used by programs\n  0: [^\n]*hidden by HIP_VISIBLE_DEVICES.\n"
                                         "[^\n]*warps of 64\n +accepts gfx906[^\n]*\n( +not amdgcnspirv[^\n]*\n)?"
                                         "  1: [^\n(]*\n[^\n]*warps of 32\n +accepts gfx1030"));
}

TEST(Devices, ShowsWhichBackendIsUsedAndWhichIsAvailable) {
  REQUIRE_BACKEND(TestBackend::level_zero);
  const Outcome outcome = devices(backend_environment(TestBackend::level_zero));
  ASSERT_TRUE(outcome.ok()) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("level-zero: used by programs\n"));
  EXPECT_THAT(
      outcome.out,
      ContainsRegex("opencl: available with HIP_FATBIN_BACKEND=opencl\n[^\n]*\n +CPU, [^\n]*\n +accepts spirv\n"));
}

TEST(Devices, SaysWhyABackendIsAbsent) {
  const TempDir no_vendors;
  Environment environment = backend_environment(TestBackend::opencl);
  environment["OCL_ICD_VENDORS"] = no_vendors.path();
  const Outcome outcome = devices(environment);
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out, ContainsRegex("opencl: no device\n  [^\n]*OpenCL"));
  EXPECT_THAT(outcome.out, HasSubstr("Programs find no device"));
}

}  // namespace
}  // namespace hfb::test
