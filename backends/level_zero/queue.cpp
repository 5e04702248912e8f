#include "backends/level_zero/queue.h"

#include "backends/level_zero/kernel.h"
#include "backends/spirv/staged_copy.h"

namespace hfb::level_zero {
namespace {

constexpr std::size_t kRelayStep = std::size_t{4} << 20;

class GpuEvent final : public Event {
 public:
  GpuEvent(Gpu& gpu, SignalPtr signal, spirv::AssertWatch::Flags flags)
      : gpu_(gpu), signal_(std::move(signal)), asserts_(std::move(flags)) {}

  const SignalPtr& signal() const { return signal_; }

  Result<bool> is_complete() override {
    HFB_TRY(const bool set, signal_->is_set());
    if (set) HFB_CHECK(conclude());
    return set;
  }

  Result<bool> has_passed() override { return signal_->is_set(); }

  Status wait() override {
    HFB_CHECK(signal_->wait());
    return conclude();
  }

  Result<std::chrono::nanoseconds> timestamp() override { return gpu_.clock.convert(*signal_->timestamp, recorded_); }

 private:
  Status conclude() { return asserts_.conclude(asserts_.take(), gpu_.context.output.flush()); }

  Gpu& gpu_;
  SignalPtr signal_;
  spirv::AssertWatch asserts_;
  DeviceClock::HostTime recorded_ = std::chrono::steady_clock::now();
};

class GpuGate final : public Gate {
 public:
  explicit GpuGate(SignalPtr signal) : signal_(std::move(signal)) {}
  ~GpuGate() override { signal_->pool.set(signal_); }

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
    const auto to_known = gpu_.context.known_memory.find(to.data());
    const auto from_known = gpu_.context.known_memory.find(from.data());
    HFB_TRY(Gpu * writer, handler_of(to_known));
    HFB_TRY(Gpu * reader, handler_of(from_known));
    if (writer != &gpu_ || reader != &gpu_) return relay(*writer, to, *reader, from);
    if (to_known && from_known) {
      HFB_CHECK(chain_->append_copy({}, to, from));
      return {};
    }
    if (to_known && from.size() <= spirv::kLargestStagedCopy) {
      const auto staged = std::make_shared<std::vector<std::byte>>(from.begin(), from.end());
      HFB_CHECK(chain_->append_copy({.resource = staged}, to, *staged));
      return {};
    }
    HFB_TRY(const SignalPtr copied, chain_->append_copy({Visibility::host}, to, from));
    // The caller's memory must be done with even if the rest fails.
    HFB_CHECK(copied->wait());
    return synchronize();
  }

  Status fill(MutableBytes to, Bytes pattern) override {
    HFB_TRY(Gpu * writer, handler_of(gpu_.context.known_memory.find(to.data())));
    if (writer != &gpu_) return fill_through(*writer, to, pattern);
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
    return std::make_shared<GpuEvent>(gpu_, std::move(signal), std::move(flags));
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
    const Status finished = chain_->finish();
    HFB_CHECK(asserts_.conclude(flags, finished ? gpu_.context.output.flush() : finished));
    gpu_.context.deferred.collect();
    return {};
  }

 private:
  // The GPU that should touch the memory: this one if it can.
  Result<Gpu*> handler_of(const std::optional<KnownMemory::Range>& memory) const {
    Gpu* owner = memory && memory->note ? memory->note : &gpu_;
    HFB_TRY(const bool reachable, gpu_.can_access(*owner));
    return reachable ? &gpu_ : owner;
  }

  // Two GPUs need not see each other's memory, as with a card beside an integrated one. Both see the host's.
  Status relay(Gpu& writer, MutableBytes to, Gpu& reader, Bytes from) {
    HFB_CHECK(synchronize());
    std::vector<std::byte> buffer(std::min(to.size(), kRelayStep));
    for (std::size_t at = 0; at < to.size(); at += kRelayStep) {
      const MutableBytes part = std::span(buffer).first(std::min(kRelayStep, to.size() - at));
      HFB_CHECK(reader.copy_now(part, from.subspan(at, part.size())));
      HFB_CHECK(writer.copy_now(to.subspan(at, part.size()), part));
    }
    return {};
  }

  // For memory of a GPU that this one cannot reach.
  Status fill_through(Gpu& writer, MutableBytes to, Bytes pattern) {
    HFB_CHECK(synchronize());
    std::vector<std::byte> buffer(std::min(to.size(), kRelayStep));
    for (std::size_t at = 0; at < buffer.size(); ++at) buffer[at] = pattern[at % pattern.size()];
    for (std::size_t at = 0; at < to.size(); at += kRelayStep) {
      const Bytes part = std::span(buffer).first(std::min(kRelayStep, to.size() - at));
      HFB_CHECK(writer.copy_now(to.subspan(at, part.size()), part));
    }
    return {};
  }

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
