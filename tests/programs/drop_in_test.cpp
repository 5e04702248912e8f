// The three libamdhip64 libraries: their symbols, and the behaviour that follows each one's release.

#include <set>

#include "runtime/base/text.h"
#include "tests/programs/hip_project.h"

namespace hfb::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

const Path kAmd52 = "/usr/lib/x86_64-linux-gnu/libamdhip64.so.5";
Path amd63() { return source_path(".toolchain/hip-6.3/lib/libamdhip64.so.6"); }
Path compat(int release) { return build_path(concat("lib/hip_fatbin/compat/libamdhip64.so.", release)); }

// As "name@@node".
std::set<std::string> exported_symbols(const Path& library) {
  const std::string listing = must_run({"nm", "-D", "--defined-only", "--format=just-symbols", library});
  const std::vector<std::string_view> lines = split(listing, '\n');
  return {lines.begin(), lines.end()};
}

// Every version node and hip* function of `theirs`, hipRTC aside, that a program would fail to bind to ours.
std::vector<std::string> unresolved(const Path& theirs, int release) {
  const std::set<std::string> core = exported_symbols(build_path("lib/libhip_fatbin.so"));
  const std::set<std::string> nodes = exported_symbols(compat(release));
  std::vector<std::string> missing;
  int checked = 0;
  for (const std::string& symbol : exported_symbols(theirs)) {
    ++checked;
    if (!nodes.contains(symbol) && !core.contains(symbol)) missing.push_back(symbol);
  }
  EXPECT_GT(checked, 380);
  return missing;
}

std::string expected_of(std::string_view first_line) {
  constexpr std::string_view kDevice = " bytes: gfx906:sramecc-:xnack-, warp 64, 4 units\n";
  return concat(first_line, "\n792", kDevice, "792", kDevice, "1472", kDevice, "lookups 1 1 1 1\n");
}

constexpr std::string_view kRelease6 = "release 6, last error 0, types 2 3 0";

using DropIn = ProgramTest;

TEST_F(DropIn, EverySymbolOfAmds52Resolves) {
  REQUIRE_TOOL(kAmd52);
  EXPECT_THAT(unresolved(kAmd52, 5), IsEmpty());
}

TEST_F(DropIn, LastErrorAndMemoryTypesFollowTheSonameAndEachLayoutIsFilledExactly) {
  const auto run_linked_to = [&](int release) {
    project.link({"-x", "c", "-w", program_source("by_release.c"), "-x", "none", "-Wl,--no-as-needed", compat(release)},
                 "app");
    return project.run({"app"});
  };
  EXPECT_THAT(run_linked_to(5), Prints(expected_of("release 5, last error 0, types 1 0 -1")));
  EXPECT_THAT(run_linked_to(6), Prints(expected_of(kRelease6)));
  EXPECT_THAT(run_linked_to(7), Prints(expected_of("release 7, last error 101, types 2 3 0")));
}

TEST_F(DropIn, ProgramThatFindsNoGpuFallsBackEvenThoughTheCpuCouldServe) {
  REQUIRE_TOOL("hipcc");
  const std::string app = project.hipcc_program("no_device.hip");
  EXPECT_THAT(project.run({app}), Prints("hipSuccess 1 42\n"));
  const Environment no_gpu = {{"SIM_GPUS", ""},
                              {"OCL_ICD_VENDORS", backend_environment(TestBackend::opencl)["OCL_ICD_VENDORS"]}};
  EXPECT_THAT(project.run({app}, no_gpu), Prints("hipErrorNoDevice 0 42\n"));
  EXPECT_THAT(project.run({app}, {{"SIM_GPUS", ""}, {"HIP_FATBIN_LOG", "info"}}).err,
              HasSubstr("tries only hsa. HIP_FATBIN_BACKEND picks another."));
  EXPECT_THAT(project.run({app}, {{"HIP_FATBIN_BACKEND", "cuda"}, {"HIP_FATBIN_LOG", "info"}}).err,
              HasSubstr("HIP_FATBIN_BACKEND=cuda is not one of hsa, level-zero, opencl"));
}

TEST_F(DropIn, ModuleOutlivesItsFileAndGetsItsManagedVariableAndAPartialLastBlock) {
  project.link({"-x", "c", "-w", program_source("module_by_hand.c")}, "app");
  EXPECT_THAT(project.run({"app", project.device_code("square.hip", "square.bundle")}), Prints("42 1009 -1\n"));
}

TEST_F(DropIn, DocsListTheCallsAsTheTableDoes) {
  project.step(
      {"cmake", "-DOUTPUT=" + (project / "calls.md").string(), "-P", source_path("cmake/write_call_list.cmake")});
  EXPECT_TRUE(read_file(project / "calls.md") == read_file(source_path("docs/hip-calls.md"))) << "run ./dev docs";
}

// `./dev test --full` installs AMD's 6.3 and rocSPARSE.
using FullDropIn = ProgramTest;

TEST_F(FullDropIn, ProgramLinkedToAmds63RunsOnOursAndEverySymbolResolves) {
  REQUIRE_TOOL(amd63());
  EXPECT_THAT(unresolved(amd63(), 6), IsEmpty());
  project.step({"gcc", program_source("by_release.c"), amd63(), "-Wl,--allow-shlib-undefined", "-o", "app"});
  EXPECT_THAT(project.step({"nm", "-D", "app"}), HasSubstr("hipGetDevicePropertiesR0600@hip_6.0"));
  EXPECT_THAT(project.run({"app"}), Prints(expected_of(kRelease6)));
}

// One module is for the kernel that a new handle launches to warm the device up, and the other is axpyi's.
TEST_F(FullDropIn, RocsparseComputesFromOnlyTheModulesThatItLaunches) {
  REQUIRE_TOOL("/usr/include/rocsparse/rocsparse.h");
  project.step({"g++", "-std=c++20", program_source("sparse_axpy.cpp"), "-lrocsparse", "-lamdhip64", "-o", "app"});
  EXPECT_THAT(project.run({"app"}, {{"SIM_TRACE", "trace"}}),
              Prints("21 2 3 44 5 66 from 2 of 111 fat binaries, 0 bytes copied\n"));
  EXPECT_EQ(std::ranges::count(read_file(project / "trace"), '\n'), 2);
}

}  // namespace
}  // namespace hfb::test
