// A stream's view of a ring, with its events and fences.
#include "backends/hsa/device.h"

namespace hfb::hsa {
namespace {

class HsaEvent final : public Event {
 public:
  HsaEvent(HsaDevice& device, SignalRef signal) : device_(device), signal_(std::move(signal)) {}

  HsaDevice& device() const { return device_; }
  const SignalRef& signal() const { return signal_; }

  Result<bool> is_complete() override {
    const bool done = is_done(*signal_);
    HFB_CHECK(done ? device_.status().check() : device_.status().poll());
    if (done) note_host_saw_completion();
    return done;
  }

  Status wait() override { return device_.status().wait(*signal_); }

  Result<std::chrono::nanoseconds> timestamp() override {
    hsa_amd_profiling_dispatch_time_t time{};
    HFB_CHECK(check(api().amd_profiling_get_dispatch_time(device_.gpu().agent, signal_->get(), &time),
                    "read an event's time"));
    const std::uint64_t rate = device_.topology().ticks_per_second;
    return std::chrono::seconds(time.end / rate) + std::chrono::nanoseconds(time.end % rate * std::nano::den / rate);
  }

 private:
  HsaDevice& device_;
  SignalRef signal_;
};

class HsaFence final : public HostFence {
 public:
  explicit HsaFence(SignalRef signal) : signal_(std::move(signal)) {}
  ~HsaFence() override { api().signal_store_screlease(signal_->get(), 0); }

 private:
  SignalRef signal_;
};

class HsaQueue final : public Queue {
 public:
  HsaQueue(HsaDevice& device, std::shared_ptr<Ring> ring) : device_(device), ring_(std::move(ring)) {}

  Status launch(Kernel& kernel, const Launch& launch) override {
    const std::uint64_t limit = device_.gpu().chip.max_blocks_yz;
    if (launch.grid[1] > limit * launch.block[1] || launch.grid[2] > limit * launch.block[2]) {
      return fail(Errc::invalid_configuration, "this GPU takes at most ", limit, " blocks in y and in z");
    }
    return ring_->dispatch(static_cast<const HsaKernel&>(kernel), launch);
  }

  Status copy(MutableBytes to, Bytes from) override { return copy_memory(device_, *ring_, to, from); }
  Status fill(MutableBytes to, Bytes pattern) override { return fill_memory(device_, *ring_, to, pattern); }

  Status prefetch(Bytes range, const Device* to) override {
    return device_.topology().has_svm ? prefetch_memory(device_, *ring_, range, device_.agent_of(to)) : Status();
  }

  Result<std::shared_ptr<Event>> record() override {
    HFB_TRY(SignalRef signal, ring_->barrier());
    return std::make_shared<HsaEvent>(device_, std::move(signal));
  }

  Status wait_for(const std::shared_ptr<Event>& event) override {
    const auto& awaited = static_cast<const HsaEvent&>(*event);
    DeviceStatus& source = awaited.device().status();
    if (&awaited.device() != &device_) source.add_dependant(device_.status(), awaited.signal());
    HFB_CHECK(source.check());
    HFB_CHECK(ring_->barrier(awaited.signal()));
    return {};
  }

  Result<std::unique_ptr<HostFence>> hold() override {
    HFB_TRY(const SignalRef signal, device_.signals().take_pending());
    auto fence = std::make_unique<HsaFence>(signal);
    HFB_CHECK(ring_->barrier(signal));
    return fence;
  }

  Status synchronize() override { return ring_->synchronize(); }

 private:
  HsaDevice& device_;
  std::shared_ptr<Ring> ring_;
};

}  // namespace

std::unique_ptr<Queue> HsaDevice::make_queue(std::shared_ptr<Ring> ring) {
  return std::make_unique<HsaQueue>(*this, std::move(ring));
}

}  // namespace hfb::hsa
