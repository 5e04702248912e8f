// Long runs of loading and unloading: for races, for use after free, and for leaks.

#include <sstream>
#include <thread>

#include "runtime/base/settings.h"
#include "runtime/base/text.h"
#include "tests/runtime/programs/hip_project.h"

namespace hfb::test {
namespace {

class Churn : public ProgramTest {
 protected:
  // `libraries` is the folder of the libhip_fatbin to use.
  Outcome run_churn(const std::string& kind, int rounds, const Path& libraries = build_path("lib"),
                    const Command& flags = {}, const Environment& environment = {}) {
    project.step(Command{"g++", "-std=c++20", "-O1", "-g", "-I", source_path("include"), program_source("churn.cpp"),
                         "-o", "app", libraries / "libhip_fatbin.so", "-Xlinker", "-rpath=" + libraries.string()} +
                 flags);
    // GCC 12's sanitizers cannot start under the widest address randomisation of recent kernels. Not every container
    // lets a process turn it off, so the other runs do not ask.
    const Command launcher = flags.empty() ? Command() : Command{"setarch", "-R"};
    return run(
        launcher + Command{"./app", kind, project.device_code("square.hip", "square.bundle"), std::to_string(rounds)},
        {on_our_drop_in(environment), project / "", std::chrono::minutes(20)});
  }

  void expect_flat_footprint(int rounds) {
    const Outcome outcome = run_churn("modules", rounds);
    long heap = -1;
    long descriptors = -1;
    long mappings = -1;
    ASSERT_TRUE(outcome.ok() && std::istringstream(outcome.out) >> heap >> descriptors >> mappings) << outcome;
    EXPECT_EQ(descriptors, 0);
    // A few come and go as threads first use the heap and pools grow. A leak would show in every third round.
    EXPECT_LE(mappings, 50);
    // ROCr 5.2 keeps a pointer for every executable that ever existed, in a vector that doubles. The smallest block
    // that we could leak takes 32 bytes.
    EXPECT_LE(heap, 16L * rounds + 32768);
  }
};

TEST_F(Churn, EightThreadsRegisterLaunchAndUnload) {
  EXPECT_THAT(run_churn("threads", 200), Prints("1600 registered, 1600 unregistered\n"));
}

TEST_F(Churn, NothingIsLeftBehindByAModule) { expect_flat_footprint(3000); }

class FullChurn : public Churn {
 protected:
  // `./dev soak` sets it.
  static int scaled(int rounds) { return setting("CHURN_LONG") ? 10 * rounds : rounds; }

  void expect_clean_under(const std::string& sanitizer, const Environment& options) {
    const Path tree = build_path("sanitize-" + sanitizer);
    const std::string flag = "-fsanitize=" + sanitizer;
    must_run({"cmake", "-S", source_path(""), "-B", tree, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=None",
              "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_CXX_FLAGS=-Og -g1 " + flag});
    must_run({"ninja", "--quiet", "-C", tree, "-j", std::to_string(std::thread::hardware_concurrency()), "hip_fatbin"},
             {.time_limit = std::chrono::minutes(20)});
    const int rounds = scaled(1000);
    EXPECT_THAT(run_churn("threads", rounds, tree / "lib", {flag}, options),
                Prints(concat(8 * rounds, " registered, ", 8 * rounds, " unregistered\n")));
  }
};

TEST_F(FullChurn, FootprintStaysFlatOverManyModules) { expect_flat_footprint(scaled(10000)); }

// The only pointers to ROCr's signal objects lie in memory that it mapped itself, which the leak check does not scan.
TEST_F(FullChurn, CleanUnderAddressSanitizer) {
  write_file(project / "suppressions", "leak:libhsa-runtime64.so\n");
  expect_clean_under("address", {{"LSAN_OPTIONS", "suppressions=suppressions print_suppressions=0"}});
}

// ROCr and the simulator are not instrumented, so the sanitizer cannot see how they synchronise with themselves.
TEST_F(FullChurn, CleanUnderThreadSanitizer) {
  expect_clean_under("thread", {{"TSAN_OPTIONS", "halt_on_error=1 ignore_noninstrumented_modules=1"}});
}

}  // namespace
}  // namespace hfb::test
