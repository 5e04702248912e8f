// The three libamdhip64 libraries: their symbols, and the behaviour that follows each one's release.

#include <set>

#include "runtime/base/text.h"
#include "tests/runtime/programs/hip_project.h"
#include "tests/support/stacks.h"

namespace hfb::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const Path kAmd52 = "/usr/lib/x86_64-linux-gnu/libamdhip64.so.5";
Path amd63() { return source_path(".toolchain/hip-6.3/lib/libamdhip64.so.6"); }
Path core() { return build_path("lib/libhip_fatbin.so"); }
Path compat(int release) { return build_path(concat("lib/hip_fatbin/compat/libamdhip64.so.", release)); }

// As "name@@node".
std::set<std::string> exported_symbols(const Path& library) {
  const std::string listing = must_run({"nm", "-D", "--defined-only", "--format=just-symbols", library});
  const std::vector<std::string_view> lines = split(listing, '\n');
  return {lines.begin(), lines.end()};
}

// A line for each version node or function of `theirs` that a program would not find in ours.
std::string unresolved(const HipProject& project, const Path& theirs, int release) {
  const std::set<std::string> nodes = exported_symbols(compat(release));
  std::string missing;
  Command functions;
  for (const std::string& symbol : exported_symbols(theirs)) {
    if (symbol.find('@') != std::string::npos) {
      functions.push_back(symbol);
    } else if (!nodes.contains(symbol)) {
      missing += concat("there is no node ", symbol, '\n');
    }
  }
  EXPECT_GT(functions.size(), 400);
  project.step({"gcc", "-I", source_path("include"), program_source("resolve_all.c"), "-o", "resolve_all"});
  return missing + project.step(Command{"./resolve_all", compat(release)} + functions);
}

// Runs memory_types.c as a program that is linked to libhip_fatbin or to `runtime`, with a library linked to `other`.
Outcome run_mixed(const HipProject& project, const Path& other, const Path& runtime = core()) {
  const Command gcc = {"gcc", program_source("memory_types.c"), "-Wl,-rpath,$ORIGIN,--no-as-needed"};
  project.step(gcc + Command{"-DLIBRARY", "-shared", "-fPIC", other, "-o", "libother.so"});
  project.step(gcc + Command{runtime, "-L.", "-lother", "-Wl,--allow-shlib-undefined", "-o", "app"} +
               runtime_link_flags());
  return project.run({"app"});
}

// Stands in, at link time, for a library of this soname whose pointer queries are in AMD's nodes.
Path library_with_versions(const HipProject& project, const std::string& name) {
  write_file(project / "empty.c",
             "int hipMalloc() { return 1; } int hipPointerGetAttributes() { return 1; }"
             "int hipPointerGetAttribute() { return 1; }");
  write_file(project / "nodes.map",
             "hip_4.2 { hipMalloc; hipPointerGetAttributes; }; hip_5.0 { hipPointerGetAttribute; };");
  project.step({"gcc", "-shared", "-fPIC", "empty.c", "-Wl,--version-script=nodes.map,-soname," + name, "-o", name});
  return project / name;
}

std::string expected_of(std::string_view first_line) {
  constexpr std::string_view kDevice = " bytes: gfx906:sramecc-:xnack-, warp 64, 60 units\n";
  return concat(first_line, "\n792", kDevice, "792", kDevice, "1472", kDevice, "lookups 1 1 1 1\n");
}

constexpr std::string_view kRelease6 = "release 6.4, last error 0, types 2 3 0";

using DropIn = ProgramTest;

TEST_F(DropIn, EverySymbolOfAmds52Resolves) {
  REQUIRE_HIP_5_2();
  EXPECT_EQ(unresolved(project, kAmd52, 5), "");
}

TEST_F(DropIn, LastErrorAndMemoryTypesFollowTheSonameAndEachLayoutIsFilledExactly) {
  const auto run_linked_to = [&](const Path& library) {
    project.link({"-x", "c", "-w", program_source("by_release.c"), "-x", "none", "-Wl,--no-as-needed", library}, "app");
    return project.run({"app"}, {{"HIP_FATBIN_BACKEND", "hsa"}});
  };
  EXPECT_THAT(run_linked_to(compat(5)), Prints(expected_of("release 5.2, last error 0, types 1 0 -1")));
  EXPECT_THAT(run_linked_to(compat(6)), Prints(expected_of(kRelease6)));
  for (const Path& library : {compat(7), core()}) {
    EXPECT_THAT(run_linked_to(library), Prints(expected_of("release 7.2, last error 101, types 2 3 0")));
  }
}

TEST_F(DropIn, CodesForMisuseFollowTheSoname) {
  const std::string bundle = project.device_code("square.hip", "square.bundle");
  const Command gcc = {"gcc", "-I", source_path("include"), program_source("misuse_codes.c"), "-Wl,--no-as-needed"};
  const auto run_on = [&](int release) {
    project.step(gcc + Command{compat(release), "-o", "app"} + runtime_link_flags());
    return project.run({"app", bundle}, {{"HIP_FATBIN_LOG", "off"}});
  };
  EXPECT_THAT(run_on(5), Prints("no blocks 1, large block 9, large grid 9, destroyed stream 709 400, version 90\n"));
  EXPECT_THAT(run_on(6), Prints("no blocks 1, large block 1, large grid 9, destroyed stream 709 400, version 90\n"));
  EXPECT_THAT(run_on(7), Prints("no blocks 1, large block 1, large grid 1, destroyed stream 709 709, version 90\n"));
}

TEST_F(DropIn, LibraryOfAnotherReleaseKeepsItsMemoryTypesInANativeProgram) {
  EXPECT_THAT(run_mixed(project, library_with_versions(project, "libamdhip64.so.5")), Prints("[2 2][1 1]"));
  EXPECT_THAT(run_mixed(project, library_with_versions(project, "libamdhip64.so.6")), Prints("[2 2][2 2]"));
}

TEST_F(DropIn, LibraryOfOurOldSonameKeepsItsMemoryTypesAndIsNamed) {
  const Outcome outcome = run_mixed(project, library_with_versions(project, "libhip_fatbin.so.0"));
  EXPECT_EQ(outcome.out, "[2 2][1 1]");
  EXPECT_THAT(outcome.err, HasSubstr("libhip_fatbin.so.0 is loaded beside libhip_fatbin.so.1"));
}

TEST_F(DropIn, Hip5BesideANewerReleaseIsNotSilent) {
  const Path older = library_with_versions(project, "libamdhip64.so.5");
  EXPECT_THAT(run_mixed(project, older, library_with_versions(project, "libamdhip64.so.7")).err,
              HasSubstr("libamdhip64.so.5 and .so.7 are both loaded"));
}

TEST_F(DropIn, LinkerWarnsOfAnObjectCompiledWithHip5sHeaders) {
  const auto link = [&](const std::string& declaration) {
    write_file(project / "app.c", declaration + "\nint main(void) { return hipGetDeviceProperties(0, 0); }");
    return run(Command{"gcc", "-fuse-ld=bfd", "-I", source_path("include"), "app.c"} + runtime_link_flags(),
               {.directory = project / ""});
  };
  EXPECT_THAT(link("int hipGetDeviceProperties(void*, int);").err, HasSubstr("Compile it again"));
  EXPECT_THAT(link("#include <hip/hip_runtime_api.h>"), Prints(""));
}

TEST_F(DropIn, LauncherThatBindsEveryCallByNameRunsAKernel) {
  project.step({"gcc", "-I", source_path("include"), program_source("late_binding.c"), "-o", "app"});
  const std::string bundle = project.device_code("square.hip", "square.bundle");
  EXPECT_THAT(project.run({"app", compat(6), bundle}), Prints("6.4 on gfx906:sramecc-:xnack-: 1049\n"));
  for (const Path& library : {compat(7), build_path("lib/hip_fatbin/run/libamdhip64.so")}) {
    EXPECT_THAT(project.run({"app", library, bundle}), Prints("7.2 on gfx906:sramecc-:xnack-: 1049\n"));
  }
}

// The call with the most arguments, two of which travel on the stack.
TEST_F(DropIn, HipRtcGoesToTheLibraryOfTheSameReleaseOrSaysThatThereIsNone) {
  if (exists(Path("/opt/rocm")) || exists(kAmd52.parent_path() / "libhiprtc.so.5"))
    GTEST_SKIP() << "hipRTC is installed";
  write_file(project / "app.c", R"(
    int printf(const char*, ...), hiprtcLinkAddData(long, int, long, long, long, int, long, long);
    const char* hiprtcGetErrorString(int);
    int main(void) { printf("%d, %s", hiprtcLinkAddData(1, 2, 3, 4, 5, 6, 7, 8), hiprtcGetErrorString(11)); })");
  write_file(project / "rtc.c", R"(
    int hiprtcLinkAddData(long a, int b, long c, long d, long e, int f, long g, long h) {
      return ((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + g) * 10 + h;
    }
    const char* hiprtcGetErrorString(int code) { return code == 11 ? "theirs" : ""; })");
  create_directory(project / "lib");
  project.step({"gcc", "-shared", "-fPIC", "rtc.c", "-o", "lib/libhiprtc.so.5"});
  project.step({"gcc", "app.c", compat(5), "-o", "app"});
  EXPECT_THAT(project.run({"app"}, {{"ROCM_PATH", project / ""}}), Prints("12345678, theirs"));

  const Outcome without = project.run({"app"}, {{"ROCM_PATH", ""}});
  EXPECT_EQ(without.out, "11, hip-fatbin could not open AMD's libhiprtc");
  EXPECT_THAT(without.err, HasSubstr("hiprtcLinkAddData: it needs AMD's libhiprtc.so.5"));
  // Programs of HIP 7 link libhiprtc themselves, and nothing of ours may come before it.
  EXPECT_THAT(project.step({"nm", "-D", core(), compat(7)}), Not(HasSubstr(" hiprtc")));
}

TEST_F(DropIn, ProgramThatFindsNoGpuFallsBackEvenThoughTheCpuCouldServe) {
  REQUIRE_HIP_5_2();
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
  EXPECT_TRUE(read_file(project / "calls.md") == read_file(source_path("docs/reference/hip-calls.md")))
      << "run ./dev docs";
}

// `./dev test --full` installs AMD's 6.3 and rocSPARSE.
using FullDropIn = ProgramTest;

TEST_F(FullDropIn, ProgramLinkedToAmds63RunsOnOursAndEverySymbolResolves) {
  REQUIRE_TOOL(amd63());
  EXPECT_EQ(unresolved(project, amd63(), 6), "");
  project.step({"gcc", program_source("by_release.c"), amd63(), "-Wl,--allow-shlib-undefined", "-o", "app"});
  EXPECT_THAT(project.step({"nm", "-D", "app"}), HasSubstr("hipGetDevicePropertiesR0600@hip_6.0"));
  EXPECT_THAT(project.run({"app"}), Prints(expected_of(kRelease6)));
}

TEST_F(FullDropIn, EverySymbolOfAmds64And72Resolves) {
  REQUIRE_TOOL(amd_hip_library(Stack::rocr_6_4));
  REQUIRE_TOOL(amd_hip_library(Stack::rocr_7_2));
  EXPECT_EQ(unresolved(project, amd_hip_library(Stack::rocr_6_4), 6), "");
  EXPECT_EQ(unresolved(project, amd_hip_library(Stack::rocr_7_2), 7), "");
}

// One module is for the kernel that a new handle launches to warm the device up, and the other is axpyi's.
TEST_F(FullDropIn, RocsparseComputesFromOnlyTheModulesThatItLaunches) {
  REQUIRE_TOOL("/usr/include/rocsparse/rocsparse.h");
  project.step({"g++", "-std=c++20", program_source("sparse_axpy.cpp"), "-lrocsparse", "-lamdhip64", "-o", "app"});
  EXPECT_THAT(project.run({"app"}, {{"SIM_TRACE", "trace"}}),
              Prints("21 2 3 44 5 66 from 2 of 111 fat binaries, 0 bytes copied\n"));
  const std::string trace = read_file(project / "trace");
  const auto is_the_librarys = [](std::string_view line) { return line.find(" kernel=_Z") != line.npos; };
  EXPECT_EQ(std::ranges::count_if(split(trace, '\n'), is_the_librarys), 2);
}

}  // namespace
}  // namespace hfb::test
