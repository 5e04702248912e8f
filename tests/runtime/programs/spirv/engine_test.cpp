// The CPU engine as a guest in programs that do not suit it, and the choice among engines.
#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/support/backends.h"

namespace hfb::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr const char* kDebianPocl = "/etc/OpenCL/vendors/pocl.icd";

class CpuEngine : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_BACKEND(TestBackend::opencl); }

  static Command guest(const Command& arguments) {
    return Command{build_path("tests/runtime/programs/spirv/guest")} + arguments;
  }

  static Command load_plugin() {
    return guest({"plugin", build_path("tests/runtime/programs/spirv/libguest_plugin.so")});
  }

  // The engine then translates, compiles and links.
  void empty_the_cache() { options_.environment["POCL_CACHE_DIR"] = folder_ / "engine-cache"; }

  void use_linker(const std::string& script) {
    write_file(folder_ / "linker", "#!/bin/sh\n" + script + '\n');
    fs::permissions(folder_ / "linker", fs::perms::owner_all);
    options_.environment["POCL_ARGS_CLANG"] = "--ld-path=" + (folder_ / "linker").string();
  }

  Path engine_entry() const { return Path(options_.environment.at("OCL_ICD_VENDORS")) / "pocl.icd"; }

  // PoCL 6.0, which this library's number means, has no POCL_ARGS_CLANG.
  bool takes_linker_setting() const {
    return !exists(engine_entry()) || read_file(engine_entry()).find("libpocl.so.2.13.") == std::string::npos;
  }

  Path use_empty_list_of_engines() {
    fs::create_directory(folder_ / "vendors");
    return options_.environment["OCL_ICD_VENDORS"] = folder_ / "vendors";
  }

  TempDir folder_;
  RunOptions options_{backend_environment(TestBackend::opencl), folder_.path(), std::chrono::seconds(120)};
};

TEST_F(CpuEngine, NeedsNoPathHomeOrStackAndLeavesSignalsAndEnvironmentAlone) {
  REQUIRE_THAT(takes_linker_setting(), "this PoCL looks for its linker on PATH alone");
  write_file(folder_ / "file", "");
  const Command bare = {"env", "-u", "POCL_CACHE_DIR", "-u", "XDG_CACHE_HOME", "PATH=/nonexistent"};
  options_.environment["HOME"] = folder_ / "file/home";
  options_.environment["TMPDIR"] = folder_.path();
  const Command small_stack = {"sh", "-c", "ulimit -S -s 256 && exec \"$@\"", "sh"};
  EXPECT_EQ(must_run(small_stack + bare + guest({"daemon"}), options_), "42, surroundings kept\n");
  const Path cache = folder_ / ("hip-fatbin-pocl-" + std::to_string(geteuid()));
  EXPECT_FALSE(fs::is_empty(cache));
  EXPECT_EQ(fs::status(cache).permissions(), fs::perms::owner_all);
}

TEST_F(CpuEngine, HostSeesNoChildrenAndKeepsItsSignals) {
  empty_the_cache();
  EXPECT_EQ(must_run(guest({"supervisor"}), options_), "42, 0 children ended, none left\n");
}

TEST_F(CpuEngine, DivisionByZeroDoesNotEndTheHost) {
  EXPECT_EQ(must_run(guest({"division"}), options_), "2147483647 -1073741822\n");
}

TEST_F(CpuEngine, LibraryLaunchesAndWaitsInsideDlopenAndDlclose) {
  empty_the_cache();
  for (const char* cache : {"cold", "warm"}) {
    EXPECT_EQ(must_run(load_plugin(), options_), "arriving 42 1\nleaving 7\nclosed\n") << cache;
  }
}

TEST_F(CpuEngine, KernelThatFailsToLinkIsReportedByEveryWaitThatDependsOnIt) {
  REQUIRE_THAT(takes_linker_setting(), "this PoCL cannot be given another linker");
  empty_the_cache();
  use_linker(": > failed; exit 1");
  for (const char* way : {"at-once", "later", "early-event", "late-event"}) {
    fs::remove(folder_ / "failed");
    const Outcome outcome = run(guest({"failure", way}), options_);
    EXPECT_EQ(outcome.out, "hipErrorLaunchFailure hipErrorLaunchFailure\n") << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("could not run a queued command"));
  }
}

TEST_F(CpuEngine, KernelThatDoesNotLoadInsideDlopenIsAnErrorThatNamesItsFile) {
  REQUIRE_THAT(takes_linker_setting(), "this PoCL cannot be given another linker");
  empty_the_cache();
  use_linker("while [ \"$1\" != -o ]; do shift; done; echo junk > \"$2\"");
  const Outcome outcome = run(load_plugin(), options_);
  EXPECT_THAT(outcome.out, HasSubstr("hipDeviceSynchronize(): hipErrorLaunchFailure")) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("cannot load " + (folder_ / "engine-cache").string()));
}

TEST_F(CpuEngine, QueuedWorkHoldsBoundedMemoryOnBothSpirvBackends) {
  REQUIRE_BACKEND(TestBackend::level_zero);
  for (const TestBackend backend : {TestBackend::opencl, TestBackend::level_zero}) {
    options_.environment = backend_environment(backend);
    EXPECT_EQ(must_run(guest({"uploads"}), options_), "bounded, 80 right\n") << backend;
    EXPECT_EQ(must_run(guest({"commands"}), options_), "bounded, 4500 ran\n") << backend;
  }
}

TEST_F(CpuEngine, EachEngineThatIsPassedOverHasItsReason) {
  REQUIRE_TOOL(kDebianPocl);
  REQUIRE_THAT(has_system_library("libpocl.so.2.10"), "the system's PoCL is not 3.1");
  const Path vendors = use_empty_list_of_engines();
  fs::copy(kDebianPocl, vendors);
  write_file(vendors / "removed.icd", (folder_ / "libremoved.so").string() + '\n');
  const auto gives_reasons = testing::AllOf(HasSubstr("does not take SPIR-V, has no program-scope variables"),
                                            HasSubstr("libremoved.so does not load"));
  EXPECT_THAT(run({build_path("bin/hip-fatbin"), "devices"}, options_).out, gives_reasons);
  const Outcome outcome = run(guest({"answer"}), options_);
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.err, gives_reasons);
}

TEST_F(CpuEngine, UnusableReleasesOfPoclDoNotHideAUsableOne) {
  REQUIRE_TOOL(kDebianPocl);
  const Path usable = engine_entry();
  REQUIRE_TOOL(usable);
  const Path vendors = use_empty_list_of_engines();
  fs::copy(usable, vendors / "m.icd");
  for (const char* name : {"a.icd", "z.icd"}) fs::copy(kDebianPocl, vendors / name);
  write_file(vendors / "removed.icd", (folder_ / "libpocl.so.2.99.0").string() + '\n');
  EXPECT_EQ(must_run(guest({"answer"}), options_), "42\n");
}

}  // namespace
}  // namespace hfb::test
