// Machines and drivers that differ from the rigs' usual ones.
#include "tests/runtime/drivers/scenarios.h"

namespace hfb::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

Outcome on_amd(const std::string& scenario, const Environment& machine) {
  return run_scenario(scenario, TestBackend::hsa, machine);
}

TEST(AmdMachine, RegisteredMemoryIsAsynchronousWhetherOrNotRocrKnowsIt) {
  for (const char* svm : {"0", "1"}) EXPECT_THAT(on_amd("registered_memory", {{"SIM_SVM", svm}}), Says("done\n"));
}

TEST(AnyMachine, HasArraysOrSaysThatItHasNone) {
  for (const TestBackend backend : kAllBackends) {
    REQUIRE_BACKEND(backend);
    EXPECT_THAT(run_scenario("textures", backend), Says("done\n"));
  }
}

TEST(AmdMachine, GpusCopyToEachOtherWithAndWithoutPeerAccess) {
  std::vector<std::size_t> copies;
  for (const char* large_bar : {"0", "1"}) {
    const TempDir folder;
    const Environment machine = {{"SIM_GPUS", "gfx906,gfx90a"},
                                 {"SIM_LARGE_BAR", large_bar},
                                 {"INTERPOSER_ROCR", "no-builtins"},
                                 {"INTERPOSER_LOG", folder / "log"}};
    EXPECT_THAT(on_amd("peers", interposed(machine)), Says("done\n"));
    std::istringstream log(read_file(folder / "log"));
    copies.push_back(
        static_cast<std::size_t>(std::count(std::istream_iterator<std::string>(log), {}, "hsa_amd_memory_async_copy")));
  }
  // Four of the copies follow a grant of access. Each is then one transfer, and not three pieces there and back.
  EXPECT_EQ(copies[0] - copies[1], 4U * 5);
}

TEST(AmdMachine, KernelsCopyBetweenGpusWithAndWithoutPeerAccess) {
  for (const char* large_bar : {"0", "1"}) {
    for (const char* scenario : {"peers", "rows", "crossing_streams"}) {
      EXPECT_THAT(on_amd(scenario, {{"SIM_GPUS", "gfx906,gfx90a"}, {"SIM_LARGE_BAR", large_bar}}), Says("done\n"));
    }
  }
}

TEST(AmdMachine, GpuThatRefusesOurKernelsCopiesAndFillsWithItsEngines) {
  for (const char* scenario : {"copies", "rows"}) {
    const TempDir folder;
    const Environment machine = {{"INTERPOSER_ROCR", "no-builtins"}, {"SIM_TRACE", folder / "trace"}};
    write_file(folder / "trace", "");
    EXPECT_THAT(on_amd(scenario, interposed(machine)), Says("done\n"));
    EXPECT_THAT(read_file(folder / "trace"), testing::Not(HasSubstr("__hfb_")));
  }
}

TEST(AmdMachine, WithoutPcieAtomicsOnlyAKernelThatReallyPrintsFails) {
  EXPECT_THAT(on_amd("complaint", {}), Says("silent\n-1 is negative\ndone\n"));
  const Outcome outcome = on_amd("complaint", {{"SIM_PCIE_ATOMICS", "0"}});
  EXPECT_THAT(outcome.out, testing::StartsWith("silent\nhipErrorIllegalAddress")) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("they need PCIe atomics"));
}

TEST(AmdMachine, GpuThatDoesNotAnswerLeavesTheOthersTheirNumbers) {
  const auto devices = [](const Environment& settings) {
    Environment machine = interposed({{"SIM_GPUS", "gfx900,gfx906,gfx908"}, {"INTERPOSER_ROCR", "mute-first"}});
    machine.insert(settings.begin(), settings.end());
    return run({build_path("bin/hip-fatbin"), "devices"}, {on_rig(TestBackend::hsa, machine)});
  };
  const Outcome all = devices({});
  EXPECT_THAT(all.out, testing::ContainsRegex("hsa: used by programs\n  1: .*gfx906.*  2: .*gfx908"));
  EXPECT_THAT(all.err, HasSubstr("GPU 0 is left out: ROCr failed to"));
  EXPECT_THAT(devices({{"HIP_VISIBLE_DEVICES", "0,1"}}).out,
              testing::ContainsRegex("  1: [^(\n]*\n.*  2: [^\n]*hidden"));
}

TEST(AmdMachine, FullMemoryIsAnErrorThatPasses) {
  // Otherwise ROCr keeps room for code beside the blocks that it carves small allocations from.
  const Environment machine = {{"SIM_VRAM_MIB", "64"}, {"HSA_DISABLE_FRAGMENT_ALLOCATOR", "1"}};
  for (const Stack stack : {Stack::rocr_5_2, Stack::rocr_6_3}) {
    REQUIRE_STACK(stack);
    EXPECT_THAT(run_scenario("full_memory", stack, {.environment = machine}), Says("done\n"));
  }
}

TEST(AmdMachine, CopyThatGoesWrongIsAnErrorAndNoHang) {
  const Outcome outcome = on_amd("copies", interposed({{"INTERPOSER_ROCR", "bad-engine"}}));
  EXPECT_THAT(outcome.out, EndsWith("gave up\n"));
  EXPECT_THAT(outcome.err, HasSubstr("a copy engine could not finish a copy"));
}

TEST(AmdMachine, ResetOfTheGpuIsAnErrorAndNoAbort) {
  const Outcome outcome = on_amd("copies", interposed({{"INTERPOSER_ROCR", "reset"}}));
  EXPECT_THAT(outcome.out, EndsWith("gave up\n"));
  EXPECT_THAT(outcome.err, HasSubstr("device 0 hung, was reset"));
}

TEST(AmdMachine, ApuBesideANeuralEngineIsIntegrated) {
  EXPECT_THAT(on_amd("properties", {}), Says("integrated 0, 8192 MiB free, 0 kHz\ndone\n"));
  EXPECT_THAT(on_amd("properties", interposed({{"INTERPOSER_ROCR", "laptop"}})),
              Says("integrated 1, 8192 MiB free, 0 kHz\ndone\n"));
}

TEST(AmdMachine, ReservedAddressesAreOrdinaryMemory) {
  EXPECT_THAT(on_amd("copies", interposed({{"INTERPOSER_ROCR", "laptop"}})), Says("done\n"));
}

TEST(IntelMachine, GpusCopyToEachOtherWithAndWithoutPeerAccess) {
  REQUIRE_BACKEND(TestBackend::level_zero);
  for (const char* kind : {"peer", "apart"}) {
    EXPECT_THAT(run_scenario("peers", TestBackend::level_zero, {{"ZE_CPU_SECOND_DEVICE", kind}}), Says("done\n"));
  }
}

TEST(IntelMachine, FailedAssertOutlastsAFreeThatWaitsForItsGpu) {
  REQUIRE_BACKEND(TestBackend::level_zero);
  const Outcome outcome =
      run_scenario("complaint_elsewhere", TestBackend::level_zero, {{"ZE_CPU_SECOND_DEVICE", "peer"}});
  EXPECT_TRUE(outcome.ok() && outcome.out.ends_with("done\n")) << outcome;
}

TEST(IntelMachine, UpgradeOfTheCompilerAloneMissesTheCache) {
  REQUIRE_BACKEND(TestBackend::level_zero);
  const TempDir folder;
  const auto entries_after_a_run = [&](const std::string& compiler) {
    if (!compiler.empty()) write_file(folder / "libigc.so.2", compiler);
    const Environment machine = {{"HIP_FATBIN_CACHE_DIR", folder / "cache"}, {"LD_LIBRARY_PATH", folder.path()}};
    EXPECT_THAT(run_scenario("kernels", TestBackend::level_zero, machine), Says("done\n"));
    return std::distance(std::filesystem::directory_iterator(folder / "cache/level-zero"), {});
  };
  const auto first = entries_after_a_run("2.9");
  EXPECT_EQ(entries_after_a_run(""), first);
  EXPECT_GT(entries_after_a_run("2.10"), first);
}

}  // namespace
}  // namespace hfb::test
