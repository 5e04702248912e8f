// hip_fatbin_sycl.hpp with DPC++, on Intel's CPU runtime, on the Level Zero test driver and on Intel's own driver.
#include "runtime/base/settings.h"
#include "tests/support/intel_chips.h"
#include "tests/tools/binaries/fixture.h"

namespace hfb::test {
namespace {

Path dpcpp(const Path& relative) { return source_path(".toolchain/dpcpp") / relative; }
Path newer_loader() { return source_path(".toolchain/level-zero-1.33/lib"); }
std::string interop_source(const std::string& name) { return source_path("tests/runtime/interop/sources") / name; }
std::string example_source(const std::string& name) { return source_path("examples/sycl_interop") / name; }

Environment on_intels_cpu() {
  Environment environment = backend_environment(TestBackend::opencl);
  environment["OCL_ICD_VENDORS"] = dpcpp("etc/OpenCL/vendors");
  environment["ONEAPI_DEVICE_SELECTOR"] = "opencl:cpu";
  return environment;
}

// Debian 12's loader lacks calls that DPC++ makes.
Environment on_test_driver() {
  Environment environment = backend_environment(TestBackend::level_zero);
  environment["LD_LIBRARY_PATH"] = newer_loader();
  environment["ONEAPI_DEVICE_SELECTOR"] = "level_zero:*";
  return environment;
}

class SyclInterop : public BinariesTest {
 protected:
  void SetUp() override {
    REQUIRE_TOOL(dpcpp("bin/icpx"));
    REQUIRE_TOOL(newer_loader() / "libze_loader.so.1");
    REQUIRE_BACKEND(TestBackend::level_zero);
  }

  std::string compile_hip(const Path& source) const {
    const std::string object = source.stem().string() + ".o";
    must(
        {"cc", "-O2", "-fPIC", "--offload-arch=spirv", "-B" + toolchain_folder().string(), "-c", source, "-o", object});
    return object;
  }

  void icpx(const Command& sources, const Command& rest) const {
    const Command compiler = {dpcpp("bin/icpx"), "-fsycl", "-O1", "-fPIC", "-Wall", "-Wextra", "-Werror"};
    const Command headers = {"-I", source_path("include"), "-I", example_source("")};
    project.step(compiler + headers + Command{"-x", "c++"} + sources + Command{"-x", "none"} + rest +
                     runtime_link_flags() + Command{"-Wl,-rpath," + dpcpp("lib").string()},
                 {{"PATH", concat(setting("PATH").value_or(""), ':', dpcpp("bin").string())}});
  }

  Outcome run_here(const Command& command, const Environment& environment) const {
    return run(command, {environment, project / "."});
  }
};

TEST_F(SyclInterop, ExampleGivesRightSumsAndIntelsDriverAcceptsEveryCall) {
  icpx({example_source("main.cpp")}, {compile_hip(example_source("kernels.hip")), "-o", "example"});
  const Command example = {project / "example"};
  EXPECT_THAT(run_here(example, on_intels_cpu()), Exits(0, "4096 of 4096 sums are right"));
  EXPECT_THAT(run_here(example, on_test_driver()), Exits(0, "4096 of 4096 sums are right on Level Zero test driver"));

  // Nothing executes there. A call that failed would end the example with 2, before it counted. DPC++'s second
  // adapter, which it prefers for BMG, cannot make a context without the hardware. ADL-P gets no immediate lists.
  REQUIRE_STACK(Stack::intel);
  for (const char* chip : {"pvc", "bmg", "adlp"}) {
    const Environment settings = {{"ONEAPI_DEVICE_SELECTOR", "level_zero:*"}, {"SYCL_UR_USE_LEVEL_ZERO_V2", "0"}};
    EXPECT_THAT(run(on_intel_chip(chip, example, settings)), Exits(1, " of 4096 sums are right on Intel")) << chip;
  }
}

TEST_F(SyclInterop, BothTakeTurnsWithNoWaitOnTheHostWhicheverStartsFirst) {
  icpx({interop_source("turns.sycl")}, {compile_hip(interop_source("steps.hip")), "-o", "turns"});
  for (const Environment& environment : {on_intels_cpu(), on_test_driver()}) {
    SCOPED_TRACE(environment.at("ONEAPI_DEVICE_SELECTOR"));
    EXPECT_THAT(run_here({project / "turns", "in-order", "out-of-order"}, environment), Exits(0, "done\n"));
    EXPECT_THAT(run_here({project / "turns", "from-hip"}, environment), Exits(0, "done\n"));
    EXPECT_THAT(run_here({project / "turns", "too-late"}, environment), Exits(0, "HIP has already started on"));
  }
}

TEST_F(SyclInterop, LibraryOfBothIsOpenedAHundredTimesAndNothingGrows) {
  icpx({interop_source("plugin.sycl"), interop_source("square.sycl")},
       {compile_hip(interop_source("steps.hip")), compile_hip(example_source("kernels.hip")), "-shared", "-o",
        "libplugin.so"});
  project.step(Command{"g++", "-I", source_path("include"), "-x", "c++", interop_source("reopen.hip"), "-o", "reopen"} +
               runtime_link_flags() + Command{"-Wl,-rpath," + dpcpp("lib").string()});
  const std::string driver = on_test_driver().at("ZE_ENABLE_ALT_DRIVERS");
  const Outcome outcome = run_here({project / "reopen", driver}, on_test_driver());
  constexpr std::string_view kNoGrowth = "files 0 fat binaries 0 objects 0 heap ";
  ASSERT_THAT(outcome, Exits(0, kNoGrowth));
  // For each round, PoCL keeps 2 to 3 KiB of what it compiles for the test driver, and DPC++ 170 bytes.
  EXPECT_LT(std::stol(outcome.out.substr(kNoGrowth.size())), 80 * 4096);
}

}  // namespace
}  // namespace hfb::test
