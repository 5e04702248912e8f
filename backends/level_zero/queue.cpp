#include "backends/level_zero/queue.h"

#include "backends/level_zero/module.h"

namespace hfb::level_zero {
namespace {

class GpuEvent final : public Event {
 public:
  GpuEvent(DeviceClock& clock, SignalPtr signal, spirv::AssertWatch::Flags flags)
      : clock_(clock), signal_(std::move(signal)), asserts_(std::move(flags)) {}

  const SignalPtr& signal() const { return signal_; }

  Result<bool> is_complete() override {
    HFB_TRY(const bool set, signal_->is_set());
    if (set) HFB_CHECK(spirv::check_asserts(asserts_.take()));
    return set;
  }

  Status wait() override {
    HFB_CHECK(signal_->wait());
    return spirv::check_asserts(asserts_.take());
  }

  Result<std::chrono::nanoseconds> timestamp() override { return clock_.convert(*signal_->timestamp, recorded_); }

 private:
  DeviceClock& clock_;
  SignalPtr signal_;
  spirv::AssertWatch asserts_;
  DeviceClock::HostTime recorded_ = std::chrono::steady_clock::now();
};

class GpuGate final : public Gate {
 public:
  explicit GpuGate(SignalPtr signal) : signal_(std::move(signal)) {}
  ~GpuGate() override { api().zeEventHostSignal(signal_->handle()); }

 private:
  SignalPtr signal_;
};

class GpuQueue final : public Queue {
 public:
  GpuQueue(Gpu& gpu, std::unique_ptr<CommandChain> chain) : gpu_(gpu), chain_(std::move(chain)) {}

  Status launch(Kernel& kernel, const Launch& launch) override {
    auto& ours = static_cast<GpuKernel&>(kernel);
    HFB_CHECK(ours.append_to(*chain_, launch));
    if (ours.assert_flag()) asserts_.add(ours.assert_flag());
    return {};
  }

  Status copy(MutableBytes to, Bytes from) override {
    if (to.data() == from.data()) return {};
    const spirv::AddressRanges& known = gpu_.context.known_memory;
    const bool to_known = known.contains(to.data());
    if (to_known && known.contains(from.data())) {
      HFB_CHECK(chain_->append_copy({}, to, from));
      return {};
    }
    if (to_known && from.size() <= spirv::kLargestStagedCopy) {
      const auto staged = std::make_shared<std::vector<std::byte>>(from.begin(), from.end());
      HFB_CHECK(chain_->append_copy({.resource = staged}, to, *staged));
      return {};
    }
    HFB_CHECK(chain_->append_copy({Visibility::host}, to, from));
    return synchronize();
  }

  Status fill(MutableBytes to, Bytes pattern) override {
    HFB_CHECK(chain_->append({}, [&](const Link& link) {
      return HFB_ZE(zeCommandListAppendMemoryFill, link.list, to.data(), pattern.data(), pattern.size(), to.size(),
                    link.signal, link.wait_count, link.waits);
    }));
    return {};
  }

  Result<std::shared_ptr<Event>> record() override {
    spirv::AssertWatch::Flags flags = asserts_.copy();
    HFB_TRY(SignalPtr signal, chain_->append({Visibility::host}, [](const Link& link) {
      return HFB_ZE(zeCommandListAppendWriteGlobalTimestamp, link.list, link.timestamp, link.signal, link.wait_count,
                    link.waits);
    }));
    return std::make_shared<GpuEvent>(gpu_.clock, std::move(signal), std::move(flags));
  }

  Status wait_for(const std::shared_ptr<Event>& event) override {
    HFB_CHECK(chain_->append_barrier({.also_after = static_cast<const GpuEvent&>(*event).signal()}));
    return {};
  }

  Result<std::unique_ptr<Gate>> hold() override {
    HFB_TRY(const SignalPtr signal, gpu_.context.host_signals.take());
    auto gate = std::make_unique<GpuGate>(signal);
    HFB_CHECK(chain_->append_barrier({.also_after = signal}));
    return gate;
  }

  Status synchronize() override {
    const spirv::AssertWatch::Flags flags = asserts_.take();
    HFB_CHECK(chain_->finish());
    gpu_.context.deferred.collect();
    return spirv::check_asserts(flags);
  }

 private:
  Gpu& gpu_;
  std::unique_ptr<CommandChain> chain_;
  spirv::AssertWatch asserts_;
};

}  // namespace

Result<std::unique_ptr<Queue>> create_queue(Gpu& gpu) {
  HFB_TRY(auto chain, gpu.create_chain());
  return std::make_unique<GpuQueue>(gpu, std::move(chain));
}

}  // namespace hfb::level_zero
