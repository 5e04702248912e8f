// What real processes do to a runtime: start in any order, load and unload, fork, and exit at the worst moment.

#include "tests/runtime/programs/hip_project.h"

namespace hfb::test {
namespace {

using ::testing::HasSubstr;

class Lifecycle : public ::testing::TestWithParam<TestBackend> {
 protected:
  void SetUp() override {
    REQUIRE_TOOL(Toolchain().clang());
    REQUIRE_BACKEND(GetParam());
  }

  void build(const std::string& source, const Command& flags) {
    project.step(Command{build_path("bin/hip-fatbin"), "cc", "-B", toolchain_folder(), "-O2", "-pthread",
                         GetParam() == TestBackend::hsa ? "--offload-arch=gfx906" : "--offload-arch=spirv",
                         program_source(source)} +
                 flags);
  }

  Outcome run_scenario(const std::string& name, Environment environment = {}) {
    if (!exists(project / "app")) build("lifecycle.hip", {"-o", "app"});
    environment.merge(backend_environment(GetParam()));
    return project.run({"app", name}, environment);
  }

  HipProject project;
};

TEST_P(Lifecycle, LaunchBeforeRegistrationIsAClearErrorThatIsNotRemembered) {
  const Outcome outcome = run_scenario("early_launch", {{"LAUNCH_EARLY", "1"}});
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_EQ(outcome.out, "hipErrorInvalidDeviceFunction 5\n");
  EXPECT_THAT(outcome.err, HasSubstr("global constructors run before it is registered"));
}

TEST_P(Lifecycle, StaticDestructorsAndExitHandlersWaitCopyAndLaunch) {
  // Freed memory is overwritten, so that a call into a driver's remains does not get by.
  const Environment poisoned = {{"MALLOC_PERTURB_", "165"}};
  EXPECT_THAT(run_scenario("static_destructors", poisoned), Prints("5 6 14 released\n"));
  EXPECT_THAT(run_scenario("static_destructor_with_work_pending", poisoned), Prints("2 released\n"));
  EXPECT_THAT(run_scenario("static_destructor_on_another_threads_exit", poisoned), Prints("2 released\n"));
  build("lifecycle_library.hip", {"-shared", "-fPIC", "-DVALUE=1", "-o", "libones.so"});
  Environment cold = {
      {"HIP_FATBIN_CACHE_DIR", project / "cache"}, {"POCL_CACHE_DIR", project / "pocl"}, {"HIP_FATBIN_LOG", "off"}};
  cold.insert(poisoned.begin(), poisoned.end());
  EXPECT_THAT(run_scenario("handlers_load_new_code", cold), Prints("8\n"));
}

TEST_P(Lifecycle, ExitAlwaysCompletes) {
  EXPECT_THAT(run_scenario("exit_while_a_kernel_runs"), Prints("leaving\n"));
  EXPECT_THAT(run_scenario("exit_from_another_thread"), Prints("leaving\n"));
  // With empty caches, a driver may still be compiling the kernel.
  const Environment cold = {{"HIP_FATBIN_CACHE_DIR", project / "cache"}, {"POCL_CACHE_DIR", project / "pocl"}};
  EXPECT_THAT(run_scenario("exit_right_after_launching", cold), Prints("hipSuccess\n"));
}

TEST_P(Lifecycle, InlineVariableIsOneObjectForAllTheFilesOfAProgram) {
  for (const std::string part : {"first", "second"})
    build("inline_variables.hip", {"-c", "-DPART=" + part, "-o", part + ".o"});
  build("inline_variables.hip", {"first.o", "second.o", "-o", "app"});
  const Outcome outcome = project.run({"app"}, backend_environment(GetParam()));
  EXPECT_EQ(outcome.out, "5 70 1 | hits 1 | 5 70 2 | hits 1 | 6 70 2 | hipErrorNotSupported\n") << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("-fgpu-rdc"));
}

TEST_P(Lifecycle, ChildWorksBeforeFirstUseAndGetsAClearErrorAfterIt) {
  const Outcome outcome = run_scenario("fork_before_and_after_first_use");
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_EQ(outcome.out, "1 2 hipErrorNotInitialized 4\n");
  EXPECT_THAT(outcome.err, HasSubstr("was forked after its parent had opened the device"));
}

TEST_P(Lifecycle, UnloadedLibraryFinishesItsWorkAndLeavesNothingForTheNextAtItsAddress) {
  build("lifecycle_library.hip", {"-shared", "-fPIC", "-DVALUE=1", "-o", "libones.so"});
  build("lifecycle_library.hip", {"-shared", "-fPIC", "-DVALUE=100", "-o", "libhundreds.so"});
  EXPECT_THAT(run_scenario("unload_with_work_queued", {{"HIP_FATBIN_LOG", "off"}}), Prints("5050\n"));
}

INSTANTIATE_TEST_SUITE_P(, Lifecycle, ::testing::ValuesIn(kAllBackends), ::testing::PrintToStringParamName());

using Exit = ProgramTest;

TEST_F(Exit, HandlerSeesItsThreadsDeviceAndALostDeviceHoldsUpNothing) {
  const std::string app = project.program("lifecycle.hip");
  EXPECT_THAT(project.run({app, "handler_sees_its_threads_state"}, {{"SIM_GPUS", "gfx906,gfx906"}}),
              Prints("hipErrorInvalidDevice 1\n"));
  const Outcome lost = project.run({app, "static_destructor_after_a_fault"});
  EXPECT_TRUE(lost.ok() && lost.out == "lost\n") << lost;
}

using Unload = ProgramTest;

TEST_F(Unload, DeviceDestructorRunsAfterTheLastLaunch) {
  project.link({"-shared", project.compile("with_destructor.hip", "library.o", {"-DLIBRARY"})}, "libdestructor.so");
  EXPECT_THAT(project.run({project.program("with_destructor.hip")}, {{"SIM_DELAY_US", "2000"}}), Prints("42\n"));
}

using Reentry = ProgramTest;

TEST_F(Reentry, DriversStartUpMayLoadALibraryThatRegistersAndCallsIn) {
  project.link({"-shared", project.compile("driver_plugin.hip", "plugin.o")}, "libplugin.so");
  EXPECT_THAT(
      project.run({project.program("lifecycle.hip"), "early_launch"}, {{"HSA_TOOLS_LIB", project / "libplugin.so"}}),
      Prints("12 hipErrorNoDevice 5\n"));
}

// Without -fgpu-rdc, clang gives each file its own host twin of an inline variable.
class Duplicates : public ProgramTest {
 protected:
  std::string copy(const std::string& name) {
    return project.compile("duplicates.hip", name + ".o", {"-fgpu-rdc", "-DCOPY=" + name});
  }
  std::string library(const std::string& name) {
    return "./" + project.link_rdc({"-shared", copy(name)}, "lib" + name + ".so");
  }
  Outcome run_with(const Command& copies) {
    return project.run({project.link_rdc(Command{project.compile("duplicates.hip", "app.o")} + copies, "app")});
  }
};

TEST_F(Duplicates, TwoFilesShareTheFirstOnesKernelAndVariables) {
  EXPECT_THAT(run_with({copy("first"), copy("second")}), Prints("14/1 21/2 1 load\n"));
}

TEST_F(Duplicates, OtherLibraryServesWhenTheFirstLacksTheTarget) {
  const std::string usable = library("first");
  project.targets = {"--offload-arch=gfx1030"};
  const std::string unusable = library("second");
  EXPECT_THAT(run_with({usable, unusable}), Prints("14/1 21/2 1 load\n"));
  EXPECT_THAT(run_with({unusable, usable}), Prints("14/1 21/2 1 load\n"));
}

}  // namespace
}  // namespace hfb::test
