// Memory and events that two processes share.
#include "tests/runtime/drivers/scenarios.h"

namespace hfb::test {
namespace {

Command two_processes(const char* what) { return {build_path("tests/runtime/drivers/two_processes"), what}; }

// AMD's own kernel driver names an allocation itself. With Linux's, ROCr passes a dma-buf through a socket.
void check_sharing_on(Stack stack) {
  for (const char* legacy : {"0", "1"}) {
    const Environment machine = {{"HSA_ENABLE_IPC_MODE_LEGACY", legacy}, {"SIM_STRICT_ORDER", "1"}};
    EXPECT_THAT(run(on_stack(stack, two_processes("memory"), {.environment = machine})),
                Says("held: hipErrorNotReady\n123\nclosed again: hipErrorInvalidValue\n"))
        << "legacy mode " << legacy;
  }
  EXPECT_THAT(run(on_stack(stack, two_processes("descriptor"))), Says("held: hipErrorNotReady\n123\n"));
}

TEST(Sharing, KernelsOfTwoProcessesTakeTurnsOnOneAllocation) {
  REQUIRE_STACK(Stack::rocr_6_3);
  check_sharing_on(Stack::rocr_6_3);
}

TEST(FullSharing, KernelsOfTwoProcessesTakeTurnsOnTodaysRocr) {
  for (const Stack stack : {Stack::rocr_6_4, Stack::rocr_7_2}) {
    REQUIRE_STACK(stack);
    check_sharing_on(stack);
  }
}

TEST(Sharing, EventWorksOnEveryBackendAndTellsOfAProcessThatEndedTooSoon) {
  for (const TestBackend backend : kAllBackends) {
    REQUIRE_BACKEND(backend);
    EXPECT_THAT(run(two_processes("events"), {on_rig(backend)}),
                Says("completed: hipSuccess\nheld: hipErrorNotReady\nabandoned: hipErrorLaunchFailure\n"
                     "its waiter: hipErrorLaunchFailure\n"));
  }
}

TEST(Sharing, EventsOutnumberTheSystemsSegmentsAndASecondOpeningIsNoSecondProcess) {
  EXPECT_THAT(run(two_processes("many-events"), {on_rig(TestBackend::hsa)}),
              Says("held: hipErrorNotReady\nabandoned: hipErrorLaunchFailure\n"));
}

TEST(Sharing, MemoryOfTheCpuIsRefused) {
  REQUIRE_BACKEND(TestBackend::opencl);
  EXPECT_THAT(run(two_processes("memory"), {on_rig(TestBackend::opencl)}).out,
              testing::StartsWith("hipErrorNotSupported"));
}

}  // namespace
}  // namespace hfb::test
