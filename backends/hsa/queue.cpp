// A stream's view of a ring, with its events and fences.
#include "backends/hsa/device.h"
#include "backends/hsa/transfer.h"

namespace hfb::hsa {
namespace {

class HsaEvent final : public Event {
 public:
  // `source` is the ring whose barrier clears the signal, or null for a signal of the program's.
  HsaEvent(HsaDevice& device, SignalRef signal, const Ring* source)
      : device_(device), signal_(std::move(signal)), source_(source) {}

  // The program's signal is no GPU's in particular, and only a packet may hold on to it.
  Status hold_up(Ring& ring) const {
    return source_ ? ring.follow(*source_, signal_) : ring.wait_for(ring.device(), signal_);
  }

  Result<NativeEvent> native_handle() override { return NativeEvent{signal_->get().handle}; }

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
  const Ring* source_;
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
  ~HsaQueue() override {
    if (ring_->use() == RingUse::adopted) ring_->detach();
  }

  Status launch(Kernel& kernel, const Launch& launch) override {
    HFB_CHECK(device_.check_grid(launch));
    const auto& ours = static_cast<const HsaKernel&>(kernel);
    if (!launch.is_cooperative) [[likely]]
      return ring_->dispatch(ours, launch);
    HFB_TRY(Ring * cooperative, device_.ring_for(RingUse::cooperative));
    return ring_->detour(*cooperative, [&] { return cooperative->dispatch_cooperative(ours, launch); });
  }

  Status copy(const Rows& to, const Rows& from, Shape shape) override { return copy_memory(*ring_, to, from, shape); }
  Status fill(const Rows& to, Shape shape, Bytes pattern) override { return fill_memory(*ring_, to, shape, pattern); }
  Status wait_until(const WordTest& test) override { return wait_for_word(*ring_, test); }

  Result<std::shared_ptr<Event>> run(const Batch& batch) override {
    HFB_TRY(SignalRef signal, ring_->run(static_cast<const HsaBatch&>(batch)));
    return std::make_shared<HsaEvent>(device_, std::move(signal), ring_.get());
  }

  Status prefetch(Bytes range, const Device* to) override {
    return device_.topology().has_svm ? prefetch_memory(*ring_, range, device_.agent_of(to)) : Status();
  }

  Result<std::shared_ptr<Event>> record() override {
    HFB_TRY(SignalRef signal, ring_->barrier());
    return std::make_shared<HsaEvent>(device_, std::move(signal), ring_.get());
  }

  Status wait_for(const std::shared_ptr<Event>& event) override {
    return static_cast<const HsaEvent&>(*event).hold_up(*ring_);
  }

  Result<std::unique_ptr<HostFence>> hold() override {
    HFB_TRY(const SignalRef signal, device_.signals().take_pending());
    auto fence = std::make_unique<HsaFence>(signal);
    HFB_CHECK(ring_->barrier(signal));
    return fence;
  }

  Status synchronize() override { return ring_->synchronize(); }

  Result<NativeQueue> share() override {
    HFB_TRY(const hsa_queue_t* queue, ring_->share());
    return NativeQueue{address_of(queue)};
  }

 private:
  HsaDevice& device_;
  std::shared_ptr<Ring> ring_;
};

}  // namespace

std::unique_ptr<Queue> HsaDevice::make_queue(std::shared_ptr<Ring> ring) {
  return std::make_unique<HsaQueue>(*this, std::move(ring));
}

Result<std::shared_ptr<Event>> HsaDevice::adopt_event(NativeEvent event, Ownership ownership) {
  const std::shared_ptr<Signal> signal(new Signal, [ownership](Signal* unused) {
    if (ownership == Ownership::borrowed) unused->release();
    delete unused;
  });
  signal->out()->handle = static_cast<std::uint64_t>(event);
  return std::make_shared<HsaEvent>(*this, signal, nullptr);
}

}  // namespace hfb::hsa
