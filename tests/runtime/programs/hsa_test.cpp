// The HSA backend, on the real ROCr over the simulator, which aborts on whatever hardware would punish.

#include "tests/runtime/programs/hip_project.h"

namespace hfb::test {
namespace {

using ::testing::HasSubstr;

class Hsa : public ProgramTest {
 protected:
  Outcome run_scenario(const std::string& name, Environment environment = {}) {
    environment["SIM_STRICT_ORDER"] = "1";
    return project.run({project.program("dispatch.hip"), name}, environment);
  }

  const Environment two_gpus = {{"SIM_GPUS", "gfx906,gfx906"}};
};

TEST_F(Hsa, ArgumentsSurviveAFullQueue) {
  EXPECT_THAT(run_scenario("full_queue", {{"SIM_DELAY_US", "20"}}), Prints("50005000 51006000\n"));
}

TEST_F(Hsa, HiddenArgumentsHoldTheSizes) { EXPECT_THAT(run_scenario("hidden_arguments"), Prints("357 842 3\n")); }

TEST_F(Hsa, KernelsGetScratchAndAStack) { EXPECT_THAT(run_scenario("scratch"), Prints("9900 144\n")); }

TEST_F(Hsa, EachGpuHasItsOwnVariablesAndSharesTheManagedOnes) {
  EXPECT_THAT(run_scenario("several_gpus", two_gpus), Prints("8 108 9 117 in 2 loads\n"));
}

TEST_F(Hsa, CopiesBetweenGpusNeedNoPeerAccess) {
  EXPECT_THAT(run_scenario("peers", two_gpus), Prints("11 hipErrorInvalidDevice\n"));
}

TEST_F(Hsa, PeerAccessCoversEarlierAndLaterAllocations) {
  EXPECT_THAT(run_scenario("peers", {{"SIM_GPUS", "gfx906,gfx906"}, {"SIM_LARGE_BAR", "1"}}), Prints("11 22 33\n"));
}

TEST_F(Hsa, TrapIsAnErrorOfThatDeviceAlone) {
  const Outcome outcome = run_scenario("trapping_kernel", two_gpus);
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_EQ(outcome.out, "hipErrorLaunchFailure 3\n");
  EXPECT_THAT(outcome.err, HasSubstr("hip-fatbin: a kernel trapped"));
}

TEST_F(Hsa, MemoryFaultIsAnErrorAndASecondOneCannotHang) {
  const Outcome outcome = run_scenario("wild_pointer", two_gpus);
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_EQ(outcome.out, "hipErrorIllegalAddress hipErrorIllegalAddress ");
  EXPECT_THAT(outcome.err, HasSubstr("hip-fatbin: device 0 touched address 0x"));
}

TEST_F(Hsa, GpuThatWaitsForALostOneFailsWithIt) {
  const Outcome outcome = run_scenario("waiting_for_a_lost_gpu", two_gpus);
  EXPECT_EQ(outcome.out, "hipErrorLaunchFailure\n");
  EXPECT_THAT(outcome.err, HasSubstr("a stream waits for another device, where a kernel trapped"));
}

TEST_F(Hsa, BlockedStreamHoldsUpNothingElse) {
  EXPECT_THAT(run_scenario("independent_work", two_gpus), Prints("2 0 3 1\n"));
}

TEST_F(Hsa, CopyWithAFreedPointerIsAnError) {
  EXPECT_THAT(run_scenario("stale_pointer"), Prints("hipErrorInvalidValue hipErrorInvalidValue\n"));
}

TEST_F(Hsa, NoChangedByteOfTheElfTablesEndsTheProcess) {
  project.link({program_source("damaged_tables.cpp")}, "app");
  // Without a name of its own, the object would differ with the path of its source.
  const std::string object = project.device_code("square.hip", "square.co", {"--no-gpu-bundle-output", "-cuid=square"});
  const Outcome outcome = project.run({"app", object}, {{"HIP_FATBIN_LOG", "off"}});
  EXPECT_THAT(outcome, Prints("some loaded, some were refused\n"));
}

TEST_F(Hsa, LaterLaunchesAllocateNothing) { EXPECT_THAT(run_scenario("no_allocation"), Prints("0 0 20002\n")); }

TEST_F(Hsa, HipccProgramGetsPrintfAssertAndMalloc) {
  REQUIRE_HIP_5_2();
  const std::string app = project.hipcc_program("device_services.hip");
  EXPECT_THAT(
      project.run({app, "printf"}),
      Prints("a string that is longer than the fifty-six bytes of one packet|   -7|2.50  |10000000000|q|  1|100%\n" +
             std::string(200, 'x') + " hipSuccess\n"));
  EXPECT_THAT(project.run({app, "malloc"}), Prints("149 hipSuccess\n"));

  const Outcome failed = project.run({app, "assert"});
  EXPECT_TRUE(failed.ok()) << failed;
  EXPECT_EQ(failed.out, " hipErrorLaunchFailure\n");
  EXPECT_THAT(failed.err, HasSubstr("assertion `value == 1' failed"));
}

}  // namespace
}  // namespace hfb::test
