// The cases in intel/, on the machines that the test driver can play.
#include <gmock/gmock.h>

#include "tests/device/suite.h"

namespace hfb::test {
namespace {

using testing::HasSubstr;

// Debian's loader is older than lists that keep order, and its validation would turn them down.
Environment with_ordered_lists() { return {{"ZE_ENABLE_VALIDATION_LAYER", "0"}}; }

class IntelRig : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_BACKEND(TestBackend::level_zero); }

  static Path own_cases() { return build_path("tests/runtime/programs/spirv/intel_cases"); }

  static Outcome run_on(Environment machine, const std::string& name, const Path& program = own_cases()) {
    machine.merge(backend_environment(TestBackend::level_zero));
    return run({program, name}, {machine});
  }

  static void expect_passes(const Environment& machine, const std::string& prefix, const Path& program = own_cases()) {
    std::vector<std::string> names = list_cases(program);
    std::erase_if(names, [&](const std::string& name) { return !name.starts_with(prefix); });
    EXPECT_FALSE(names.empty());
    for (const std::string& name : names) {
      const Outcome outcome = run_on(machine, name, program);
      EXPECT_TRUE(outcome.ok()) << outcome;
    }
  }
};

TEST_F(IntelRig, MemoryOfEachKindWorksOnAMaxCard) { expect_passes(with_ordered_lists(), "Memory."); }

TEST_F(IntelRig, AtomicOnPinnedMemoryWorksOnlyWhereTheChipAllowsIt) {
  expect_passes({{"ZE_CPU_CHIP", "arc-b"}}, "Rig.AtomicOnPinnedMemory");
  EXPECT_THAT(run_on({}, "Rig.AtomicOnPinnedMemory").err, HasSubstr("an atomic on host memory"));
}

TEST_F(IntelRig, DriverOf2022RefusesPointersAndCannotMapMemory) {
  for (const char* name : {"Memory.PointerThat", "Memory.Managed", "Rig.RegisteredMemory"}) {
    expect_passes({{"ZE_CPU_RELEASE", "2022"}}, name);
  }
}

TEST_F(IntelRig, HostFunctionsNeverBlockTheHardwareQueue) {
  expect_passes(with_ordered_lists(), "HostFunctions.");
  expect_passes({{"ZE_CPU_RELEASE", "2022"}}, "HostFunctions.");
}

TEST_F(IntelRig, CommandsOnDeviceMemoryFlushNoCache) {
  expect_passes(with_ordered_lists(), "Rig.Caches");
  expect_passes({{"ZE_CPU_RELEASE", "2022"}}, "Rig.Caches");
}

TEST_F(IntelRig, ChipWithoutDoublesRefusesOnlyTheKernelsThatUseThem) {
  const TempDir cache;
  const Environment arc = {{"ZE_CPU_CHIP", "arc-a"}, {"HIP_FATBIN_CACHE_DIR", cache.path()}};
  expect_passes(arc, "Doubles.KernelsWithoutThem");
  EXPECT_THAT(run_on(arc, "Doubles.KernelWithThemLaunchesOrSaysWhyNot").out, HasSubstr("it uses doubles"));
  EXPECT_EQ(run_on({}, "Doubles.KernelWithThemLaunchesOrSaysWhyNot").out, "launched\n");
}

TEST_F(IntelRig, GpusOfTwoDriversWorkTogether) {
  for (const char* second : {"other-driver", "apart"}) {
    Environment machine = with_ordered_lists();
    machine["ZE_CPU_SECOND_DEVICE"] = second;
    expect_passes(machine, "TwoGpus.");
  }
}

TEST_F(IntelRig, ManagedMemoryServesASecondGpuWhereItCanWithAtomics) {
  const auto outcome_on = [](const char* chip, const char* second) {
    return run_on({{"ZE_CPU_CHIP", chip}, {"ZE_CPU_SECOND_DEVICE", second}}, "TwoGpus.UseManagedMemoryOrSayWhyNot").out;
  };
  EXPECT_EQ(outcome_on("max", "peer"), "42\n");
  EXPECT_EQ(outcome_on("arc-b", "apart"), "42\n");
  EXPECT_THAT(outcome_on("max", "apart"), HasSubstr("cannot reach"));
  EXPECT_THAT(outcome_on("arc-b", "other-driver"), HasSubstr("cannot reach"));
}

using FullIntelRig = IntelRig;

TEST_F(FullIntelRig, DeviceSuitePassesOnListsThatKeepOrder) {
  expect_passes(with_ordered_lists(), "", build_path("tests/device/device_cases"));
}

}  // namespace
}  // namespace hfb::test
