// What the HSA backend asks of today's ROCr and of the kernel's driver, as the simulator's trace shows it.
#include <set>

#include "hip/hip_runtime_api.h"
#include "runtime/base/text.h"
#include "tests/runtime/drivers/scenarios.h"

namespace hfb::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

constexpr Stack kRocr = Stack::rocr_6_3;

// A run, with the simulator's trace of it.
struct Traced {
  Outcome outcome;
  std::string trace;

  std::vector<std::string> lines_with(std::string_view text) const {
    std::vector<std::string> lines;
    for (const std::string_view line : split(trace, '\n')) {
      if (line.find(text) != std::string_view::npos) lines.emplace_back(line);
    }
    return lines;
  }
};

Traced run_traced(Stack stack, const Command& command, Environment machine = {}) {
  const TempDir folder;
  write_file(folder / "trace", "");
  machine.insert({{"SIM_TRACE", folder / "trace"},
                  {"SIM_TRACE_DRIVER", "1"},
                  {"SIM_TRACE_PACKETS", "1"},
                  {"SIM_STRICT_ORDER", "1"}});
  Outcome outcome = run(on_stack(stack, command, {.environment = machine}));
  return {std::move(outcome), read_file(folder / "trace")};
}

Traced use(const Command& feature, const Environment& machine = {}, Stack stack = kRocr) {
  return run_traced(stack, Command{build_path("tests/runtime/drivers/amd_features")} + feature, machine);
}

// The driver's view of the program's one large allocation.
std::string allocation(const char* place, unsigned flags, const Environment& machine = {}, Stack stack = kRocr) {
  const Traced run = use({place, std::to_string(flags)}, machine, stack);
  const std::vector<std::string> lines = run.lines_with(concat("size=", 6 << 20));
  return lines.empty() ? run.outcome.out + run.outcome.err : lines.front();
}

class AmdFeatures : public testing::Test {
 protected:
  void SetUp() override { REQUIRE_STACK(kRocr); }
};

TEST_F(AmdFeatures, DeviceMemoryHasTheCoherenceThatWasAskedFor) {
  const auto in_vram = HasSubstr("place=vram");
  EXPECT_THAT(allocation("device", hipDeviceMallocDefault), AllOf(in_vram, Not(HasSubstr("coherent"))));
  EXPECT_THAT(allocation("device", hipDeviceMallocFinegrained, {{"SIM_GPUS", "gfx942"}}),
              AllOf(in_vram, HasSubstr("coherent"), Not(HasSubstr("ext-coherent"))));
  // Over PCIe, ROCr hides the fine-grained pool.
  EXPECT_THAT(allocation("device", hipDeviceMallocFinegrained), AllOf(in_vram, HasSubstr("ext-coherent")));
  EXPECT_THAT(allocation("device", hipDeviceMallocUncached), AllOf(in_vram, HasSubstr("ext-coherent")));
  EXPECT_THAT(allocation("device", hipDeviceMallocContiguous), AllOf(in_vram, HasSubstr("contiguous")));
}

TEST_F(AmdFeatures, MaskReachesTheDriverAndItsQueueIsSharedAndReused) {
  using testing::EndsWith;
  const Traced run = use({"masks"});
  const std::vector<std::string> masks = run.lines_with("queue mask");
  ASSERT_THAT(masks, ElementsAre(EndsWith(" units=0,2,33"), EndsWith(" units=3"))) << run.outcome;
  EXPECT_EQ(split(masks[0], ' ')[2], split(masks[1], ' ')[2]);
  // A block of RDNA runs on two compute units.
  EXPECT_THAT(use({"masks"}, {{"SIM_GPUS", "gfx1201"}}).lines_with("queue mask"),
              ElementsAre(EndsWith(" units=0,1,4,5"), EndsWith(" units=6,7")));
}

TEST_F(AmdFeatures, GraphIsLaunchedWithOneDoorbell) {
  const Traced run = use({"graph"});
  EXPECT_THAT(run.outcome, Says("1100\ndone\n"));
  const std::string queue(split(run.lines_with("kernel=__hfb_fill address").at(0), ' ')[1]);
  EXPECT_THAT(run.lines_with(concat("doorbell ", queue, ' ')), ElementsAre(testing::EndsWith("value=101")));
}

TEST_F(AmdFeatures, GraphRingsOnceThoughItsArgumentsFillSeveralChunks) {
  const Traced run = use({"long-graph"});
  EXPECT_THAT(run.outcome, Says("2000\ndone\n"));
  const std::string queue(split(run.lines_with("kernel=__hfb_fill address").at(0), ' ')[1]);
  EXPECT_THAT(run.lines_with(concat("doorbell ", queue, ' ')), SizeIs(1));
}

TEST_F(AmdFeatures, WaitWithinAGpuTakesOneUnfencedPacketOrNone) {
  const Traced run = use({"waits"});
  EXPECT_THAT(run.outcome, Says("105\ndone\n"));
  const std::string queue(split(run.lines_with("multiply").at(1), ' ')[1]);
  std::vector<std::string> headers;
  for (const std::string& line : run.lines_with(concat("packet ", queue, ' ')))
    headers.emplace_back(split(line, ' ')[2]);
  const auto kernel = testing::EndsWith("02");
  EXPECT_THAT(headers, ElementsAre(kernel, "header=0x1503", "header=0x0103", kernel, kernel, "header=0x1503"));
}

TEST_F(AmdFeatures, ShortUploadsTravelWithTheirArgumentsAndStartNoEngine) {
  for (const char* in_vram : {"0", "1"}) {
    const Traced run = use(
        {"short-uploads"},
        {{"SIM_GPUS", "gfx942"}, {"SIM_LARGE_BAR", "1"}, {"HIP_FORCE_DEV_KERNARG", in_vram}, {"SIM_DELAY_US", "50"}});
    EXPECT_THAT(run.outcome, Says("175000\ndone\n"));
    EXPECT_LT(run.lines_with("packet ").size(), 740U);
    EXPECT_THAT(run.lines_with("engine copy bytes=700000"), SizeIs(0));
  }
}

TEST_F(AmdFeatures, CompressedCodeOfTheProgramIsInflatedBeforeItsFirstLaunch) {
  const TempDir cache;
  const Traced run = run_traced(kRocr, {build_path("tests/runtime/drivers/amd_features_compressed"), "inflate-ahead"},
                                {{"HIP_FATBIN_CACHE_DIR", cache.path()}});
  EXPECT_THAT(run.outcome, Says("4, inflated ahead\ndone\n"));
}

TEST_F(AmdFeatures, LongCopyGoesWholeToAnEngineUnlessItWouldWaitThereForAKernel) {
  const Traced run = use({"long-copies"});
  EXPECT_THAT(run.outcome, Says("qp\ndone\n"));
  std::vector<std::string> copies = run.lines_with("engine copy");
  std::erase_if(copies, [](const std::string& line) { return line.size() < std::size("engine copy bytes=99999"); });
  EXPECT_THAT(copies, ElementsAre(concat("engine copy bytes=", 3 << 20), concat("engine copy bytes=", 3 << 19),
                                  concat("engine copy bytes=", 1 << 20)));
  EXPECT_THAT(run.lines_with("dispatch gpu=0 kernel=__hfb_copy"), SizeIs(1));
}

TEST_F(AmdFeatures, MemoryThatAnOldRocrLacksIsRefusedWithTheRemedy) {
  REQUIRE_THAT(has_system_library("libhsa-runtime64.so.1.5"), "the system's ROCr is not 5.2");
  const auto refused = HasSubstr("hipErrorNotSupported");
  EXPECT_THAT(allocation("device", hipDeviceMallocFinegrained, {}, Stack::rocr_5_2),
              AllOf(refused, HasSubstr("HSA_FORCE_FINE_GRAIN_PCIE=1")));
  EXPECT_THAT(use({"device", "1"}, {{"HSA_FORCE_FINE_GRAIN_PCIE", "1"}}, Stack::rocr_5_2).outcome, Says("done\n"));
  EXPECT_THAT(allocation("device", hipDeviceMallocContiguous, {}, Stack::rocr_5_2),
              AllOf(refused, HasSubstr("ROCr 6.3")));
}

TEST(FullAmdFeatures, Gfx12GetsUncachedMemoryThoughItHasNoPoolOfIt) {
  REQUIRE_STACK(Stack::rocr_7_2);
  for (const unsigned flags : {unsigned{hipDeviceMallocFinegrained}, unsigned{hipDeviceMallocUncached}}) {
    EXPECT_THAT(allocation("device", flags, {{"SIM_GPUS", "gfx1201"}}, Stack::rocr_7_2),
                AllOf(HasSubstr("place=vram"), HasSubstr("uncached")));
  }
}

// With shared virtual memory the driver is told a range's flags, and allocates nothing.
TEST_F(AmdFeatures, PinnedMemoryIsFineGrainedUnlessToldOtherwise) {
  const Environment machine = {{"SIM_SVM", "0"}};
  EXPECT_THAT(allocation("host", hipHostMallocDefault, machine), AllOf(HasSubstr("place=host"), HasSubstr("coherent")));
  EXPECT_THAT(allocation("host", hipHostMallocNonCoherent, machine),
              AllOf(HasSubstr("place=host"), Not(HasSubstr("coherent"))));
  EXPECT_THAT(allocation("registered", hipHostRegisterDefault, machine),
              AllOf(HasSubstr("place=host"), HasSubstr("coherent")));
  EXPECT_THAT(allocation("registered", hipExtHostRegisterCoarseGrained, machine),
              AllOf(HasSubstr("place=host"), Not(HasSubstr("coherent"))));
}

TEST_F(AmdFeatures, AdviceAndPrefetchesReachTheDriverInOrder) {
  const Traced run = run_traced(kRocr, {build_path("tests/runtime/drivers/driver_scenarios"), "advice"},
                                {{"SIM_GPUS", "gfx906,gfx906"}});
  EXPECT_THAT(run.outcome, Says("done\n"));
  constexpr int kWholePages = 2'400'256;
  EXPECT_THAT(
      run.lines_with(concat("size=", kWholePages)),
      ElementsAre(HasSubstr("access=gpu0 access=gpu1"), HasSubstr("clear=coherent"), HasSubstr("preferred=gpu0"),
                  HasSubstr("set=read-mostly"), HasSubstr("prefetch=gpu0"), HasSubstr("prefetch=host")));
  EXPECT_LT(run.trace.find("prefetch=gpu0"), run.trace.find("dispatch gpu=0 kernel=add"));
  EXPECT_GT(run.trace.find("prefetch=host"), run.trace.find("dispatch gpu=0 kernel=add"));
}

TEST_F(AmdFeatures, ManagedMemoryThatTheDriverCannotChangeIsCoarseGrained) {
  EXPECT_THAT(use({"unset-coarse-grain"}).lines_with("set=coherent"), Not(SizeIs(0)));
  const Traced fixed = use({"unset-coarse-grain"}, {{"SIM_SVM", "0"}});
  EXPECT_THAT(fixed.outcome, Says("hipErrorNotSupported\n"));
  EXPECT_THAT(fixed.lines_with(concat("size=", 6 << 20)), ElementsAre(Not(HasSubstr("coherent"))));
}

TEST_F(AmdFeatures, EachPriorityHasItsOwnQueuesUpToTheLimit) {
  for (const auto& [setting, queues] : {std::pair{"", 4U}, {"1", 1U}, {"5", 5U}, {"100", 6U}, {"many", 4U}}) {
    const Traced run = use({"priorities"}, {{"GPU_MAX_HW_QUEUES", setting}});
    EXPECT_THAT(run.outcome, Says("153\ndone\n"));
    std::set<std::string> used;
    for (const std::string& line : run.lines_with("kernarg queue=")) used.insert(line.substr(0, line.find(" kernel=")));
    EXPECT_THAT(used, SizeIs(3 * queues)) << setting;
    // On the kernel's scale, where 7 is normal.
    EXPECT_THAT(run.lines_with("priority=0 paused=0"), SizeIs(queues));
    EXPECT_THAT(run.lines_with("priority=11 paused=0"), SizeIs(queues));
  }
}

TEST_F(AmdFeatures, KernelAcquiresFromTheSystemOnlyAfterTheHostHasWaited) {
  const auto acquires = [](const Traced& run) {
    std::string scopes;
    for (std::size_t at = 0; (at = run.trace.find("addEPii grid=", at + 1)) != std::string::npos;) {
      const std::string header = run.trace.substr(run.trace.find("header=", at), std::size("header=0x0d02") - 1);
      scopes += header == "header=0x0d02" ? 'S' : header == "header=0x0b02" ? 'a' : '?';
    }
    return scopes;
  };
  const Traced run = use({"two-runs"});
  EXPECT_THAT(run.outcome, Says("21\ndone\n"));
  EXPECT_EQ(acquires(run), "SaaSaa");
  EXPECT_EQ(acquires(use({"two-runs"}, {{"SIM_GPUS", "gfx1201"}, {"SIM_EXECUTE", "0"}})), "SSSSSS");
}

TEST_F(AmdFeatures, ArgumentsAreExecutableAndInVramWhereAmdPutsThem) {
  const auto place_on = [](const Environment& machine) {
    const Traced run = use({"two-runs"}, machine);
    EXPECT_THAT(run.outcome, Says("21\ndone\n"));
    EXPECT_THAT(run.lines_with(concat("size=", 512 << 10, " place")), Contains(HasSubstr("executable")));
    return run.lines_with("addEPii address=");
  };
  const auto in = [](const char* place) { return AllOf(SizeIs(6), Each(HasSubstr(place))); };
  EXPECT_THAT(place_on({{"SIM_GPUS", "gfx942"}, {"SIM_LARGE_BAR", "1"}}), in("place=vram"));
  EXPECT_THAT(place_on({{"SIM_GPUS", "gfx942"}, {"SIM_LARGE_BAR", "0"}}), in("place=host"));
  EXPECT_THAT(place_on({{"SIM_GPUS", "gfx942"}, {"SIM_LARGE_BAR", "1"}, {"HIP_FORCE_DEV_KERNARG", "0"}}),
              in("place=host"));
  EXPECT_THAT(place_on({{"SIM_GPUS", "gfx90a"}, {"SIM_LARGE_BAR", "1"}}), in("place=host"));
  EXPECT_THAT(place_on({{"SIM_GPUS", "gfx90a"}, {"SIM_LARGE_BAR", "1"}, {"HIP_FORCE_DEV_KERNARG", "1"}}),
              in("place=vram"));
  // It has no way to order them before the doorbell.
  EXPECT_THAT(place_on({{"SIM_GPUS", "gfx906"}, {"SIM_LARGE_BAR", "1"}, {"HIP_FORCE_DEV_KERNARG", "1"}}),
              in("place=host"));
}

TEST_F(AmdFeatures, LimitsAreThoseOfEachChip) {
  const auto limits_of = [](const char* chip) { return use({"limits"}, {{"SIM_GPUS", chip}}).outcome; };
  const std::string rest = " registers\nclock runs, memory free\ndone\n";
  EXPECT_THAT(limits_of("gfx906"), Says("60 units, 1 dies, 256" + rest));
  EXPECT_THAT(limits_of("gfx942"), Says("304 units, 8 dies, 512" + rest));
  EXPECT_THAT(limits_of("gfx1100"), Says("48 units, 1 dies, 256" + rest));
}

TEST_F(AmdFeatures, AdvertisedGridLaunchesAndOnlyGfx12RefusesMore) {
  const auto on = [](const char* chip) {
    return use({"tall-grid"}, {{"SIM_GPUS", chip}, {"SIM_EXECUTE", "0"}}).outcome;
  };
  EXPECT_THAT(on("gfx1201"), Says("launched\nrefused\ndone\n"));
  EXPECT_THAT(on("gfx906"), Says("launched\nlaunched\ndone\n"));
}

TEST(FullAmdFeatures, GenericCodeOfVersion6RunsFromRocr64On) {
  REQUIRE_STACK(kRocr);
  REQUIRE_STACK(Stack::rocr_6_4);
  const TempDir folder;
  must_run({build_path("bin/hip-fatbin"), "cc", "--offload-arch=gfx9-generic", source_path("examples/saxpy.hip"), "-o",
            folder / "saxpy"});
  EXPECT_THAT(run(on_stack(kRocr, {folder / "saxpy"})).err, HasSubstr("which this driver does not offer to load"));
  const Outcome outcome =
      run(on_stack(Stack::rocr_6_4, {folder / "saxpy"}, {.environment = {{"HIP_FATBIN_LOG", "info"}}}));
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("gfx9-generic"));
}

void expect_buffered_printf(Stack stack, const Command& flags) {
  const TempDir folder;
  must_run(Command{build_path("bin/hip-fatbin"), "cc", "--offload-arch=gfx906", "-mprintf-kind=buffered",
                   source_path("tests/runtime/drivers/buffered_printf.hip"), "-o", folder / "app"} +
           flags);
  const auto running = [&](const char* kernel) {
    return run(on_stack(stack, {folder / "app", kernel},
                        {.environment = {{"SIM_PCIE_ATOMICS", "0"}, {"SIM_STRICT_ORDER", "1"}}}));
  };
  EXPECT_THAT(running("quiet"), Says("|hipSuccess 1\n"));
  EXPECT_THAT(running("greet"), Says("1: late, 2.5%\n2\nlate2: late, 2.5%\n3\nlate|hipSuccess 3\n"));
  EXPECT_THAT(running("insist").out, testing::EndsWith("Assertion `*total < 0' failed.\n|hipErrorLaunchFailure 0\n"));
  const Outcome flood = running("flood");
  EXPECT_GT(std::ranges::count(flood.out, '.'), 4'000'000);
  EXPECT_THAT(flood.err, HasSubstr("its later output is lost"));
}

TEST_F(AmdFeatures, BufferedPrintfNeedsNoPcieAtomics) { expect_buffered_printf(kRocr, {"-DWITH_OWN_ALLOCATOR"}); }

TEST(FullAmdFeatures, BufferedPrintfWorksWithTodaysDeviceLibraries) {
  REQUIRE_STACK(Stack::rocr_7_2);
  REQUIRE_TOOL(llvm_tool(22, "clang++"));
  const Path libraries = stack_prefix(Stack::rocr_7_2) / "lib/llvm-22/lib/clang/22/amdgcn/bitcode";
  expect_buffered_printf(Stack::rocr_7_2, {"--clang=22", "--rocm-device-lib-path=" + libraries.string()});
}

void expect_clean_starts(Stack stack) {
  REQUIRE_STACK(stack);
  for (int trial = 0; trial < 10; ++trial) {
    ASSERT_THAT(run(on_stack(stack, {build_path("tests/runtime/drivers/first_call_race")})),
                Says("8 served, 0 allocations under the loader's lock\n"));
  }
}

TEST(FirstCall, ThreadsThatRaceIntoRocr63AreAllServed) { expect_clean_starts(Stack::rocr_6_3); }
TEST(FullFirstCall, ThreadsThatRaceIntoRocr72AreAllServed) { expect_clean_starts(Stack::rocr_7_2); }

// The system's ROCr is 5.2, which does not know a gfx1100.
TEST_F(AmdFeatures, RocrIsFoundWhereAmdsRuntimeWouldHaveFoundIt) {
  const TempDir folder;
  write_file(folder / "count.c",
             "int hipGetDeviceCount(int*);\nint main(void) { int n; hipGetDeviceCount(&n); return n; }\n");
  create_directory_symlink(stack_libraries(kRocr), folder / "bundled");
  const Path compat = build_path("lib/hip_fatbin/compat");
  // conda-forge's ROCr needs its own C++ library.
  const std::string preload =
      concat(build_path("rigs/libsim_kfd.so").string(), ':', (stack_libraries(kRocr) / "libstdc++.so.6").string());
  const auto devices = [&](const char* run_path, const Path& installation) {
    must_run({"gcc", folder / "count.c", "-Wl,--no-as-needed", compat / "libamdhip64.so.6",
              build_path("lib/libhip_fatbin.so"), concat("-Wl,-rpath,", build_path("lib").string(), ':', run_path),
              "-o", folder / "count"});
    return run({folder / "count"}, {{{"LD_LIBRARY_PATH", compat},
                                     {"LD_PRELOAD", preload},
                                     {"SIM_GPUS", "gfx1100,gfx1100"},
                                     {"ROCM_PATH", installation}}})
        .status;
  };
  EXPECT_EQ(devices("/nonexistent", "/nonexistent"), 0);
  EXPECT_EQ(devices("/nonexistent", stack_prefix(kRocr)), 2);
  EXPECT_EQ(devices("$ORIGIN/bundled", "/nonexistent"), 2);
}

}  // namespace
}  // namespace hfb::test
