// A device whose images are text and whose queues only record their commands, for testing what lies above the backends.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <ranges>
#include <thread>

#include "runtime/device/device.h"

namespace hfb::test {

// An image is a list of the names that it defines. "reject" and "exhaust" are refused.
class FakeDevice final : public Device {
 public:
  // One queue's work, as a test lets it end. A wait ends it at once.
  struct Progress {
    std::atomic<bool> is_done = false;
    std::atomic<bool> has_failed_assert = false;  // the next wait finds it, as on the SPIR-V backends
    bool is_lost = false;
    int questions = 0;
  };

  explicit FakeDevice(const std::string& processor = "gfx906", int ordinal = 0)
      : Device({DeviceKind::amd_gpu, "fake", {{TargetId{Architecture::amdgcn, processor}}}}) {
    set_ordinal(ordinal);
  }

  // The commands since the last call, such as "q0 record e0" and "q1 wait e0". Queues and events are numbered as made.
  std::vector<std::string> take_commands() {
    const std::lock_guard lock(mutex_);
    return std::exchange(commands_, {});
  }

  // Host functions run on a thread of the runtime's. This returns once they all have.
  void await_fences() const {
    while (closed_fences_ > 0) std::this_thread::yield();
  }

  std::deque<Progress> queues;
  std::atomic<int> attempts = 0;
  std::atomic<int> live_modules = 0;
  std::function<void()> during_load = [] {};

  NativeHandles native_handles() const override { return {}; }
  Result<std::unique_ptr<Queue>> adopt_queue(NativeQueue, Ownership) override {
    return fail(Errc::unsupported, "no driver");
  }
  Result<std::shared_ptr<Event>> adopt_event(NativeEvent, Ownership) override {
    return fail(Errc::unsupported, "no driver");
  }

  Result<std::unique_ptr<Module>> load(const ModuleSource& source) override {
    ++attempts;
    during_load();
    if (as_text(source.code) == "reject") return fail(Errc::image_rejected, "not to my taste");
    if (as_text(source.code) == "exhaust") return fail(Errc::out_of_memory, "full");
    return std::make_unique<FakeModule>(*this, as_text(source.code));
  }

  Result<std::unique_ptr<Queue>> create_queue(Priority) override { return std::make_unique<FakeQueue>(*this); }

  Result<std::unique_ptr<Memory>> allocate(const MemoryRequest&) override { return unused(); }
  Result<std::unique_ptr<Memory>> pin(MutableBytes, Coherence) override { return unused(); }

  Status write_now(MutableBytes to, Bytes from) override {
    std::ranges::copy(from, to.begin());
    return {};
  }

 private:
  static Error unused() { return fail(Errc::unsupported, "no test has a use for this"); }

  Status note(std::size_t queue, const auto&... command) {
    const std::lock_guard lock(mutex_);
    commands_.push_back(concat('q', queue, ' ', command...));
    return {};
  }

  Status finish(Progress& progress, QueueId queue) {
    if (progress.is_lost) return fail(Errc::kernel_aborted, "lost");
    progress.is_done = true;
    if (progress.has_failed_assert.exchange(false)) failed_asserts().post(queue, fail(Errc::kernel_aborted, "assert"));
    return {};
  }

  class FakeEvent final : public Event {
   public:
    FakeEvent(FakeDevice& device, Progress& progress, QueueId queue)
        : number(device.events_++), device_(device), progress_(progress), queue_(queue) {}

    Result<bool> is_complete() override {
      ++progress_.questions;
      return progress_.is_done.load();
    }
    Status wait() override { return device_.finish(progress_, queue_); }
    Result<std::chrono::nanoseconds> timestamp() override { return std::chrono::nanoseconds(); }

    const int number;

   private:
    FakeDevice& device_;
    Progress& progress_;
    QueueId queue_;
  };

  // It must be gone before its device is. See await_fences().
  class FakeFence final : public HostFence {
   public:
    FakeFence(FakeDevice& device, std::size_t queue) : device_(device), queue_(queue) { ++device_.closed_fences_; }
    ~FakeFence() override {
      std::ignore = device_.note(queue_, "resume");
      --device_.closed_fences_;
    }

   private:
    FakeDevice& device_;
    std::size_t queue_;
  };

  class FakeQueue final : public Queue {
   public:
    explicit FakeQueue(FakeDevice& device)
        : device_(device), number_(device.queues.size()), progress_(device.queues.emplace_back()) {}
    ~FakeQueue() override { std::ignore = device_.note(number_, "destroy"); }

    Status launch(Kernel& kernel, const Launch&) override { return device_.note(number_, kernel.info().name); }
    Status copy(const Rows&, const Rows&, Shape) override { return device_.note(number_, "copy"); }
    Status fill(const Rows&, Shape, Bytes) override { return device_.note(number_, "fill"); }

    Result<std::shared_ptr<Event>> record() override {
      if (progress_.is_lost) return fail(Errc::kernel_aborted, "lost");
      auto event = std::make_shared<FakeEvent>(device_, progress_, id());
      HFB_CHECK(device_.note(number_, "record e", event->number));
      return event;
    }

    Status wait_for(const std::shared_ptr<Event>& event) override {
      return device_.note(number_, "wait e", static_cast<const FakeEvent&>(*event).number);
    }

    Result<std::unique_ptr<HostFence>> hold() override {
      HFB_CHECK(device_.note(number_, "hold"));
      return std::make_unique<FakeFence>(device_, number_);
    }

    Result<NativeQueue> share() override { return NativeQueue{number_}; }

    Status synchronize() override {
      HFB_CHECK(device_.note(number_, "synchronize"));
      return device_.finish(progress_, id());
    }

   private:
    FakeDevice& device_;
    std::size_t number_;
    Progress& progress_;
  };

  class FakeModule final : public Module {
   public:
    FakeModule(FakeDevice& device, std::string_view names) : device_(device) {
      ++device_.live_modules;
      for (const std::string_view name : split(names, ' '))
        symbols_.try_emplace(std::string(name), Symbol{Kernel({std::string(name)})});
    }
    ~FakeModule() override { --device_.live_modules; }

    Result<Kernel*> kernel(const std::string& name) override {
      if (!symbols_.contains(name)) return Error{Errc::not_found};
      return &symbols_.at(name).kernel;
    }

    std::vector<std::string> kernel_names() const override {
      const auto names = std::views::keys(symbols_);
      return {names.begin(), names.end()};
    }

    Result<MutableBytes> variable(const std::string& name) override {
      if (!symbols_.contains(name)) return Error{Errc::not_found};
      return writable_bytes_of(symbols_.at(name).value);
    }

    Status initialize() override { return {}; }

   private:
    struct Symbol {
      Kernel kernel;
      std::uintptr_t value = 0;
    };
    FakeDevice& device_;
    std::map<std::string, Symbol> symbols_;
  };

  std::mutex mutex_;
  std::vector<std::string> commands_;
  std::atomic<int> events_ = 0;
  std::atomic<int> closed_fences_ = 0;
};

}  // namespace hfb::test
