// Registering once, touching nothing, and copying nothing.

#include "runtime/base/text.h"
#include "tests/runtime/programs/hip_project.h"

namespace hfb::test {
namespace {

using Registration = ProgramTest;

TEST_F(Registration, FiftyTranslationUnitsRegisterOnce) {
  project.step({"gcc", "-I", source_path("include"), "-c", program_source("all_units.c")});
  Command objects = {"all_units.o"};
  for (int unit = 1; unit <= 50; ++unit) {
    objects.push_back(project.compile("unit.hip", concat(unit, ".o"), {"-fgpu-rdc", concat("-DUNIT=", unit)}));
  }
  // The sum of the first 50 squares.
  EXPECT_THAT(project.run({project.link_rdc(objects, "app")}), Prints("50 units, sum 42925, 1 registration, 1 load\n"));
}

TEST_F(Registration, TouchesNoBundlePageAndTheDriverGetsTheProgramsOwnMapping) {
  project.link({project.compile("zero_copy.hip", "app.o"), "-T", program_source("own_pages.ld")}, "app");
  EXPECT_THAT(project.run({"app"}), Prints("42, 0 bytes copied\n"));
}

TEST_F(Registration, GuardRegistersOncePerLibraryUnderRacingThreads) {
  project.device_code("square.hip", "square.bundle");
  const Command strict_c99 = {"gcc",   "-std=c99", "-pedantic-errors",     "-Wall", "-Werror",
                              "-fPIC", "-I",       source_path("include"), "-c",    program_source("guarded.c")};
  project.step(strict_c99 + Command{"-o", "negate.o"});
  project.step(strict_c99 + Command{"-o", "square.o", "-DKERNEL=\"square\"", "-DENTRY=launch_square"});
  for (const char* library : {"libfirst.so", "libsecond.so"}) {
    project.link({"-shared", "negate.o", "square.o", program_source("square_bundle.s")}, library);
  }
  project.link({program_source("race_for_guard.cpp")}, "app");
  EXPECT_THAT(project.run({"app"}), Prints("2 registrations, 2 loads, 1 unregistered\n"));
}

TEST_F(Registration, LegacyLaunchCallsPassEveryArgument) {
  EXPECT_THAT(project.run({project.program("legacy_launch.hip", {"-fno-hip-new-launch-api"})}),
              Prints("321.5 322.5\n"));
}

}  // namespace
}  // namespace hfb::test
