// `hip-fatbin run`.
#include <csignal>

#include "tests/runtime/programs/hip_project.h"

namespace hfb::test {
namespace {

using testing::HasSubstr;

const Path kAmdLibrary = "/usr/lib/x86_64-linux-gnu/libamdhip64.so.5";

Command under_run(const Command& command) { return Command{build_path("bin/hip-fatbin"), "run", "--"} + command; }

class RunCommand : public testing::Test {
 protected:
  // A folder that stands for /opt/rocm/lib.
  std::string rocm_folder() const {
    create_directory(project / "rocm");
    create_symlink(kAmdLibrary, project / "rocm/libamdhip64.so.5");
    return project / "rocm";
  }

  std::string opener() const {
    project.step({"g++", program_source("open_by_name.cpp"), "-o", "opener"});
    return project / "opener";
  }

  static Outcome on_simulator(const Command& command) { return run(under_run(command), {on_amd_runtime()}); }

  HipProject project;
};

TEST_F(RunCommand, OverridesTheRpathOfAProgramAndOfItsChildren) {
  REQUIRE_HIP_5_2();
  const std::string program =
      project / project.hipcc_program("which_runtime.hip", {"-Wl,--disable-new-dtags,-rpath," + rocm_folder()});
  ASSERT_THAT(run({program}, {on_our_drop_in()}).out, HasSubstr("42 on another")) << "the library path was enough";
  EXPECT_THAT(on_simulator({program}), Prints("42 on ours libamdhip64.so.5"));
  EXPECT_THAT(on_simulator({"sh", "-c", "cd / && \"$0\"; exit", program}), Prints("42 on ours libamdhip64.so.5"));
}

TEST_F(RunCommand, OverridesTheRunpathOfAPlugIn) {
  REQUIRE_HIP_5_2();
  const std::string plug_in =
      project / project.hipcc_program("which_runtime.hip",
                                      {"-shared", "-fPIC", "-Wl,--enable-new-dtags,-rpath," + rocm_folder()});
  EXPECT_THAT(on_simulator({opener(), plug_in}), Prints("42 on ours libamdhip64.so.5"));
}

TEST_F(RunCommand, GivesTheReleaseThatIsAskedFor) {
  const std::string program = opener();
  EXPECT_THAT(on_simulator({program, "libamdhip64.so.5"}), Prints("5 on ours"));
  EXPECT_THAT(on_simulator({program, "libamdhip64.so.7"}), Prints("7 on ours"));
  EXPECT_THAT(on_simulator({program, project / "absent/libamdhip64.so.6.3.42134"}), Prints("6 on ours"));
  EXPECT_THAT(on_simulator({program, "libamdhip64.so"}), Prints("7 on ours"));

  write_file(project / "libamdhip64.so.6.1", "");
  create_symlink(project / "libamdhip64.so.6.1", project / "libamdhip64.so");
  EXPECT_THAT(on_simulator({program, project / "libamdhip64.so"}), Prints("6 on ours"));
}

TEST_F(RunCommand, LeavesAnUnknownReleaseAlone) { EXPECT_EQ(on_simulator({opener(), "libamdhip64.so.99"}).status, 1); }

TEST_F(RunCommand, KeepsTheUsersLoaderSettings) {
  const Command command = under_run({"sh", "-c", "printf '%s %s' \"$LD_LIBRARY_PATH\" \"$LD_PRELOAD\""});
  EXPECT_THAT(run(command, {{{"LD_LIBRARY_PATH", "/one:/two"}, {"LD_PRELOAD", "libm.so.6"}}}),
              Prints("/one:/two libm.so.6"));
}

TEST_F(RunCommand, InsideItselfAddsNothing) {
  const Command show = under_run({"printenv", "LD_AUDIT"});
  EXPECT_EQ(must_run(under_run(show)), must_run(show));
}

TEST_F(RunCommand, PassesArgumentsUntouched) {
  EXPECT_THAT(run(under_run({"printf", "%s|", "--help", "[a,b]", "", "--", "$HOME x"})),
              Prints("--help|[a,b]||--|$HOME x|"));
}

TEST_F(RunCommand, EndsAsTheProgramEnds) {
  EXPECT_EQ(run(under_run({"sh", "-c", "exit 7"})).status, 7);
  EXPECT_EQ(run(under_run({"sh", "-c", "kill -USR1 $$"})).status, 128 + SIGUSR1);
}

TEST_F(RunCommand, NamesAMissingProgram) {
  const Outcome outcome = run(under_run({"no-such-program"}));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.err, "hip-fatbin: cannot run no-such-program: No such file or directory\n");
  EXPECT_THAT(run(under_run({})).err, HasSubstr("run needs a program"));
}

}  // namespace
}  // namespace hfb::test
