// HIP's bookkeeping of memory and streams, over devices that do as a test tells them.
#include <gtest/gtest.h>

#include <future>
#include <latch>

#include "runtime/core/session.h"
#include "tests/unit/fake_device.h"

namespace hfb::hip {
namespace {

using test::FakeDevice;
using Progress = FakeDevice::Progress;

class HipState : public testing::Test {
 protected:
  std::shared_ptr<Stream> busy_stream(Device& device) {
    const auto stream = *session.context_of(device).create_stream(hipStreamNonBlocking);
    EXPECT_TRUE(stream->submit([](Queue&) { return Status(); }));
    return stream;
  }

  std::weak_ptr<Memory> add(std::size_t offset, std::size_t size, Origin origin) {
    const auto memory = std::make_shared<Memory>(MutableBytes(space).subspan(offset, size));
    session.allocations.add({memory->bytes(), origin, &first, 0, memory});
    return memory;
  }

  Status free(std::size_t offset) { return session.release(*session.allocations.find(&space[offset])); }

  std::vector<std::byte> space = std::vector<std::byte>(1000);
  FakeDevice first{"gfx906", 0};
  FakeDevice second{"gfx906", 1};
  Platform platform{.devices = {&first, &second}};
  Session session{platform};
};

TEST_F(HipState, NewAllocationDisplacesForgottenRegistrationsThatItOverlaps) {
  const auto before = add(0, 150, Origin::registered);
  const auto inside = add(200, 50, Origin::registered);
  const auto after = add(400, 50, Origin::registered);
  add(100, 300, Origin::device);
  EXPECT_EQ(session.allocations.find(&space[300])->origin, Origin::device);
  EXPECT_TRUE(before.expired() && inside.expired());
  EXPECT_FALSE(after.expired());
  EXPECT_EQ(session.allocations.bytes_on(first), 300U);
  EXPECT_TRUE(free(100));
  EXPECT_EQ(session.allocations.bytes_on(first), 0U);
}

TEST_F(HipState, VariableDisplacesAForgottenRegistrationAndGoesWithItsModule) {
  const auto registered = add(0, 150, Origin::registered);
  auto module = std::make_shared<int>();
  const MutableBytes variable = MutableBytes(space).subspan(100, 8);
  session.allocations.track(variable, Origin::device, first, module);
  session.allocations.track(variable.first(0), Origin::managed, first, module);
  EXPECT_TRUE(registered.expired());
  EXPECT_EQ(session.allocations.find(&space[107])->origin, Origin::device);
  EXPECT_FALSE(session.allocations.find_start(&space[100]));
  EXPECT_EQ(session.allocations.bytes_on(first), 0U);
  EXPECT_FALSE(session.allocations.check_vacant(space));
  module = nullptr;
  EXPECT_FALSE(session.allocations.find(&space[100]));
  EXPECT_TRUE(session.allocations.check_vacant(space));
}

TEST_F(HipState, HostMemoryIsFreedOnlyAfterTheStreamsBehindOneThatFailedAnAssert) {
  const auto memory = add(0, 8, Origin::pinned);
  const auto failing = busy_stream(second);
  const auto behind_it = busy_stream(second);
  second.queues[0].has_failed_assert = true;
  EXPECT_TRUE(free(0));
  EXPECT_TRUE(second.queues[1].is_done);
  session.context_of(first).collect_finished();
  EXPECT_TRUE(memory.expired());
  EXPECT_FALSE(session.context_of(second).synchronize());
}

TEST_F(HipState, LostDeviceKeepsOnlyTheHostMemoryThatItMayBeUsing) {
  const auto older = add(0, 8, Origin::pinned);
  const auto stream = busy_stream(second);
  second.queues[0].is_lost = true;
  EXPECT_TRUE(free(0));
  const auto newer = add(8, 8, Origin::pinned);
  EXPECT_TRUE(free(8));
  EXPECT_FALSE(older.expired());
  EXPECT_TRUE(newer.expired());
}

TEST_F(HipState, TidyingAsksAboutAFewOfManyAndStillReachesThemAll) {
  Context& context = session.context_of(first);
  constexpr int kStreams = 100;
  std::vector<std::weak_ptr<Memory>> memories;
  for (int i = 0; i < kStreams; ++i) {
    const auto stream = busy_stream(first);
    const auto memory = std::make_shared<Memory>(MutableBytes());
    context.pending_frees.add(stream->id(), *stream->tail(), memory);
    memories.push_back(memory);
  }
  const auto questions = [&] {
    int sum = 0;
    for (Progress& queue : first.queues) sum += std::exchange(queue.questions, 0);
    return sum;
  };
  EXPECT_LE(questions(), 8 * kStreams);
  for (Progress& queue : first.queues) queue.is_done = &queue != &first.queues[50];
  context.collect_finished();
  context.collect_finished();
  EXPECT_EQ(std::ranges::count(memories, false, &std::weak_ptr<Memory>::expired), 1);
  EXPECT_EQ(context.busy_streams().size(), 1U);
}

// An allocation that has run out of memory tries again after finish(), so that must not return any sooner.
TEST_F(HipState, FinishingWaitsForTheThreadThatIsGivingMemoryBack) {
  PendingFrees frees;
  std::latch freeing(1);
  std::latch may_end(1);
  std::atomic<bool> is_freed = false;
  const auto slowly = [&](const Memory* memory) {
    freeing.count_down();
    may_end.wait();
    delete memory;
    is_freed = true;
  };
  const auto stream = busy_stream(first);
  first.queues[0].is_done = true;
  frees.add(stream->id(), *stream->tail(), std::shared_ptr<Memory>(new Memory({}), slowly));
  const std::jthread collector([&] { frees.collect(); });
  freeing.wait();
  auto finished = std::async(std::launch::async, [&] { return frees.finish() && is_freed; });
  finished.wait_for(std::chrono::milliseconds(20));
  may_end.count_down();
  EXPECT_TRUE(finished.get());
}

}  // namespace
}  // namespace hfb::hip
