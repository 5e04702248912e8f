// The commands that streams give their queues, and who hears of a failed assert.
#include <gmock/gmock.h>

#include <latch>

#include "runtime/core/event.h"
#include "tests/unit/fake_device.h"

namespace hfb::hip {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

// Their queues are q0 to q3, in this order.
class StreamOrder : public testing::Test {
 protected:
  static void run(Stream& stream, const std::string& name) {
    Kernel kernel({name});
    EXPECT_TRUE(stream.submit([&](Queue& queue) { return queue.launch(kernel, {}); }));
  }

  test::FakeDevice device;
  Context context{device};
  std::shared_ptr<Stream> null = *context.null_stream();
  std::shared_ptr<Stream> blocking = *context.create_stream(hipStreamDefault);
  std::shared_ptr<Stream> other_blocking = *context.create_stream(hipStreamDefault);
  std::shared_ptr<Stream> non_blocking = *context.create_stream(hipStreamNonBlocking);
};

TEST_F(StreamOrder, NullStreamWaitsOnceForEachBusyBlockingStream) {
  run(*blocking, "a");
  run(*other_blocking, "b");
  run(*non_blocking, "c");
  EXPECT_THAT(device.take_commands(), ElementsAre("q1 a", "q2 b", "q3 c"));
  run(*null, "d");
  run(*null, "e");
  EXPECT_THAT(device.take_commands(),
              ElementsAre("q1 record e0", "q0 wait e0", "q2 record e1", "q0 wait e1", "q0 d", "q0 e"));
}

TEST_F(StreamOrder, BlockingStreamsShareOneEventToWaitForTheNullStream) {
  run(*null, "a");
  run(*non_blocking, "b");
  run(*blocking, "c");
  run(*blocking, "d");
  run(*other_blocking, "e");
  EXPECT_THAT(device.take_commands(),
              ElementsAre("q0 a", "q3 b", "q0 record e0", "q1 wait e0", "q1 c", "q1 d", "q2 wait e0", "q2 e"));
}

TEST_F(StreamOrder, LaterWorkIsWaitedForAgain) {
  run(*blocking, "a");
  run(*null, "b");
  device.take_commands();
  run(*blocking, "c");
  run(*null, "d");
  EXPECT_THAT(device.take_commands(),
              ElementsAre("q0 record e1", "q1 wait e1", "q1 c", "q1 record e2", "q0 wait e2", "q0 d"));
}

TEST_F(StreamOrder, WorkThatWasSeenToCompleteIsNotWaitedFor) {
  run(*blocking, "a");
  EXPECT_TRUE(blocking->synchronize());
  EXPECT_TRUE(blocking->synchronize());
  run(*null, "b");
  EXPECT_THAT(device.take_commands(), ElementsAre("q1 a", "q1 synchronize", "q0 b"));
}

TEST_F(StreamOrder, ProgramsEventServesAsTheEndOfItsStream) {
  run(*blocking, "a");
  EXPECT_TRUE(blocking->record());
  EXPECT_TRUE(null->record());
  EXPECT_THAT(device.take_commands(), ElementsAre("q1 a", "q1 record e0", "q0 wait e0", "q0 record e1"));
}

TEST_F(StreamOrder, SynchronizingTheNullStreamCoversOnlyTheBlockingOnes) {
  run(*blocking, "a");
  run(*non_blocking, "b");
  EXPECT_TRUE(null->synchronize());
  EXPECT_THAT(device.take_commands(), ElementsAre("q1 a", "q3 b", "q1 record e0", "q0 wait e0", "q0 synchronize"));
}

TEST_F(StreamOrder, QueryOfTheNullStreamAsksTheBlockingOnesAndQueuesNoWait) {
  run(*blocking, "a");
  run(*non_blocking, "b");
  EXPECT_FALSE(*null->query());
  device.queues[1].is_done = true;
  EXPECT_TRUE(*null->query());
  EXPECT_THAT(device.take_commands(), ElementsAre("q1 a", "q3 b", "q1 record e0"));
}

TEST_F(StreamOrder, DeviceWaitsForEachBusyStreamEvenAfterOneHasFailed) {
  run(*non_blocking, "a");
  run(*blocking, "b");
  device.take_commands();
  device.queues[3].is_lost = true;
  EXPECT_FALSE(context.synchronize());
  EXPECT_THAT(device.take_commands(), UnorderedElementsAre("q1 synchronize", "q3 synchronize"));
}

TEST_F(StreamOrder, DestroyedStreamIsFollowedUntilItsWorkIsDone) {
  run(*blocking, "a");
  blocking = nullptr;
  context.collect_finished();
  run(*null, "b");
  EXPECT_THAT(device.take_commands(), ElementsAre("q1 a", "q1 record e0", "q0 wait e0", "q0 b"));
  device.queues[1].is_done = true;
  context.collect_finished();
  EXPECT_THAT(device.take_commands(), ElementsAre("q1 destroy"));
}

TEST_F(StreamOrder, HostFunctionsHoldTheirStreamAndRunInOrder) {
  std::latch may_end(1);
  std::string calls;
  EXPECT_TRUE(blocking->call_on_host([&](const Status&) {
    may_end.wait();
    calls += 'a';
  }));
  EXPECT_TRUE(blocking->call_on_host([&](const Status&) { calls += 'b'; }));
  run(*blocking, "c");
  EXPECT_THAT(device.take_commands(), ElementsAre("q1 record e0", "q1 hold", "q1 record e1", "q1 hold", "q1 c"));
  may_end.count_down();
  device.await_fences();
  EXPECT_EQ(calls, "ab");
  EXPECT_THAT(device.take_commands(), ElementsAre("q1 resume", "q1 resume"));
}

class FailedAssert : public StreamOrder {
 protected:
  FailedAssert() {
    run(*blocking, "a");
    device.queues[1].has_failed_assert = true;
  }
};

TEST_F(FailedAssert, IsReportedOnceByItsOwnStreamAfterTheRuntimeHasWaited) {
  EXPECT_TRUE(context.wait());
  EXPECT_TRUE(other_blocking->synchronize());
  EXPECT_FALSE(blocking->synchronize());
  EXPECT_TRUE(blocking->synchronize());
  EXPECT_TRUE(context.synchronize());
}

TEST_F(FailedAssert, IsReportedByTheQueryThatFindsItsWorkDone) {
  EventSlot event(device, hipEventDefault);
  EXPECT_TRUE(event.record(*blocking));
  EXPECT_FALSE(*event.get().query());
  device.queues[1].is_done = true;
  EXPECT_FALSE(event.get().query());
  EXPECT_TRUE(*blocking->query());
}

TEST_F(FailedAssert, OutlivesItsStream) {
  device.queues[1].is_done = true;
  blocking = nullptr;
  context.collect_finished();
  EXPECT_THAT(context.busy_streams(), IsEmpty());
  EXPECT_FALSE(context.synchronize());
  EXPECT_TRUE(context.synchronize());
}

TEST_F(FailedAssert, DoesNotStopAHostFunctionThatOnlyAFatalFailureShould) {
  bool may_run = false;
  EXPECT_TRUE(blocking->call_on_host([&](const Status& before) { may_run = static_cast<bool>(before); },
                                     Stream::Failures::fatal));
  device.await_fences();
  EXPECT_TRUE(may_run);
  EXPECT_FALSE(blocking->synchronize());
}

TEST_F(FailedAssert, IsShownToHostFunctionsUntilTheProgramHasBeenTold) {
  std::vector<bool> succeeded;
  const auto call = [&] {
    EXPECT_TRUE(blocking->call_on_host([&](const Status& before) { succeeded.push_back(static_cast<bool>(before)); }));
    device.await_fences();
  };
  call();
  call();
  EXPECT_FALSE(blocking->synchronize());
  call();
  EXPECT_THAT(succeeded, ElementsAre(false, false, true));
}

}  // namespace
}  // namespace hfb::hip
