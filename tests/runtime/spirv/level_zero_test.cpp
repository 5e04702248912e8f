// The test driver, called through the real loader, and the backend's parts that HIP programs cannot single out.
#include <gmock/gmock.h>

#include <cstdlib>

#include "backends/level_zero/backend.h"
#include "backends/level_zero/backlog.h"
#include "backends/level_zero/device_clock.h"
#include "backends/level_zero/signal_pool.h"
#include "tests/runtime/spirv/spirv_tools.h"
#include "tests/support/backends.h"

namespace hfb::test {
namespace {

using namespace std::chrono_literals;
using namespace level_zero;
using testing::HasSubstr;

class OnTestDriver : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_BACKEND(TestBackend::level_zero);
    for (const auto& [name, value] : backend_environment(TestBackend::level_zero))
      setenv(name.c_str(), value.c_str(), 1);
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    auto opened = open_backend();
    ASSERT_TRUE(opened) << opened.error().message;
    backend_ = *std::move(opened);
  }

  Device& device() const { return *backend_->devices().front(); }

 private:
  std::unique_ptr<Backend> backend_;
};

// A command list of the test's own, stopped at a gate so that all that is appended is pending at once.
class GatedList {
 public:
  GatedList() {
    const ze_command_queue_desc_t queue{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
    ze_device_handle_t device = HFB_ZE_LIST(ze_device_handle_t{}, zeDeviceGet, driver_)->front();
    list_ = *HFB_ZE_CREATE(CommandListHandle, zeCommandListCreateImmediate, context_.get(), device, &queue);
    ze_event_handle_t gate = gate_->handle();
    EXPECT_TRUE(HFB_ZE(zeCommandListAppendBarrier, list_.get(), nullptr, 1, &gate));
  }

  void copy(int& to, const int& from) {
    EXPECT_TRUE(HFB_ZE(zeCommandListAppendMemoryCopy, list_.get(), &to, &from, sizeof to, nullptr, 0, nullptr));
  }
  void barrier() { EXPECT_TRUE(HFB_ZE(zeCommandListAppendBarrier, list_.get(), nullptr, 0, nullptr)); }
  void reset_gate() { api().zeEventHostReset(gate_->handle()); }

  void run() {
    const SignalPtr done = *signals_.take();
    EXPECT_TRUE(HFB_ZE(zeCommandListAppendBarrier, list_.get(), done->handle(), 0, nullptr));
    EXPECT_FALSE(*done->is_set());
    EXPECT_TRUE(HFB_ZE(zeEventHostSignal, gate_->handle()));
    EXPECT_TRUE(done->wait());
  }

 private:
  static constexpr ze_context_desc_t kContext{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ze_driver_handle_t driver_ = HFB_ZE_LIST(ze_driver_handle_t{}, zeDriverGet)->front();
  ContextHandle context_ = *HFB_ZE_CREATE(ContextHandle, zeContextCreate, driver_, &kContext);
  SignalPool signals_{context_.get(), Visibility::host};
  SignalPtr gate_ = *signals_.take();
  CommandListHandle list_;
};

TEST_F(OnTestDriver, MissingBarrierLetsALaterCopyOvertake) {
  for (const bool with_barrier : {false, true}) {
    const int first = 7;
    int second = 0;
    int third = 0;
    GatedList list;
    list.copy(second, first);
    if (with_barrier) list.barrier();
    list.copy(third, second);
    list.run();
    EXPECT_EQ(second, 7);
    EXPECT_EQ(third, with_barrier ? 7 : 0);
  }
}

TEST_F(OnTestDriver, ResettingAnEventInUseEndsTheProcess) {
  EXPECT_DEATH(GatedList().reset_gate(), "reset while a command refers to it");
}

TEST_F(OnTestDriver, QueueKeepsOrderBehindAGate) {
  constexpr std::size_t kSteps = 1000;  // enough for signals to be reused
  const auto memory = *device().allocate({MemoryKind::pinned, kSteps});
  const MutableBytes bytes = memory->bytes();
  const auto queue = *device().create_queue(Priority::normal);
  for (const std::byte value : {std::byte{1}, std::byte{2}}) {
    auto gate = *queue->hold();
    ASSERT_TRUE(queue->fill(bytes.data(), {1}, bytes_of(value)));
    for (std::size_t at = 1; at < kSteps; ++at) ASSERT_TRUE(queue->copy(&bytes[at], &bytes[at - 1], {1}));
    const auto event = *queue->record();
    EXPECT_FALSE(*event->is_complete());
    gate.reset();
    ASSERT_TRUE(queue->synchronize());
    EXPECT_TRUE(*event->is_complete());
    EXPECT_EQ(bytes.back(), value);
  }
}

TEST_F(OnTestDriver, QueueIsNotHeldUpByWorkOfAnotherPriority) {
  const auto memory = *device().allocate({MemoryKind::pinned, 1});
  const auto fill_on = [&](Queue& queue, std::byte value) {
    EXPECT_TRUE(queue.fill(memory->bytes().data(), {1}, bytes_of(value)));
    return *queue.record();
  };
  GatedList blocker;
  const auto normal = *device().create_queue(Priority::normal);
  const auto held_up = fill_on(*normal, std::byte{1});
  for (const Priority priority : {Priority::high, Priority::low}) {
    const auto value = static_cast<std::byte>(static_cast<int>(priority) + 8);
    const auto queue = *device().create_queue(priority);
    ASSERT_TRUE(fill_on(*queue, value)->wait());
    EXPECT_EQ(memory->bytes().front(), value);
  }
  EXPECT_FALSE(*held_up->is_complete());
  blocker.run();
  ASSERT_TRUE(held_up->wait());
  EXPECT_EQ(memory->bytes().front(), std::byte{1});
}

TEST_F(OnTestDriver, HostFaultsOnDeviceMemory) {
  EXPECT_DEATH(*static_cast<volatile std::byte*>((*device().allocate({MemoryKind::device, 1}))->bytes().data()) = {},
               "");
}

TEST_F(OnTestDriver, AllocationAboveTheDriversPlainLimitSucceeds) {
  constexpr std::size_t kSize = std::size_t{300} << 20;
  EXPECT_EQ((*device().allocate({MemoryKind::device, kSize}))->bytes().size(), kSize);
  EXPECT_EQ(device().allocate({MemoryKind::device, SIZE_MAX}).error().code, Errc::out_of_memory);
}

TEST_F(OnTestDriver, FailedBuildCarriesTheCompilersLog) {
  const spirv::Words words = assemble({"", R"(
    OpEntryPoint Kernel %kernel "kernel"
    OpDecorate %missing LinkageAttributes "nowhere_defined" Import
  )",
                                       R"(
    %type = OpTypeFunction %void
    %missing = OpFunction %void None %type
    OpFunctionEnd
    %kernel = OpFunction %void None %type
    %start = OpLabel
    %called = OpFunctionCall %void %missing
    OpReturn
    OpFunctionEnd
  )"});
  const auto module = device().load({Architecture::spirv, bytes_in(words)});
  ASSERT_FALSE(module);
  EXPECT_EQ(module.error().code, Errc::image_rejected);
  EXPECT_THAT(module.error().message, HasSubstr("nowhere_defined"));
}

TEST(Backlog, StepThatFailsLosesAllLaterOnes) {
  const auto backlog = std::make_shared<Backlog>();
  std::string story;
  const auto step = [&](char name, const Status& outcome) {
    return Backlog::Step{[&story, name, outcome] { return story += name, outcome; },
                         [&story](const Status& status) { story += status ? '+' : '-'; }};
  };
  EXPECT_FALSE(*backlog->offer(step('x', {})));
  auto first = backlog->hold();
  EXPECT_TRUE(*backlog->offer(step('a', {})));
  auto second = backlog->hold();
  EXPECT_TRUE(*backlog->offer(step('b', fail(Errc::out_of_memory, "no room"))));
  EXPECT_TRUE(*backlog->offer(step('c', {})));
  second.reset();
  EXPECT_EQ(story, "");
  first.reset();
  EXPECT_EQ(story, "a+b--");
  EXPECT_EQ(backlog->wait().error().code, Errc::out_of_memory);
  EXPECT_THAT(backlog->offer(step('d', {})).error().message, HasSubstr("no room"));
}

TEST(DeviceClock, CountsOnWhenTheTimerWraps) {
  DeviceClock clock(1000, 16);  // it wraps every 65.536 s
  const DeviceClock::HostTime start;
  EXPECT_EQ(clock.convert(65000, start), 0ms);
  EXPECT_EQ(clock.convert(464, start), 1s);
  EXPECT_EQ(clock.convert(64000, start), -1s);
  EXPECT_EQ(clock.convert((65000 + 600000) % 65536, start + 590s), 600s);
}

}  // namespace
}  // namespace hfb::test
