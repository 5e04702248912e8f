#include "backends/level_zero/queue.h"

#include <thread>

#include "backends/common/queue_limits.h"
#include "backends/level_zero/backlog.h"
#include "backends/level_zero/event.h"
#include "backends/level_zero/kernel.h"
#include "backends/level_zero/relay.h"
#include "runtime/base/os/lifecycle.h"

namespace hfb::level_zero {
namespace {

// The driver's side of a queue. The steps in a backlog share it, since the last may still run when the queue goes.
struct Lane {
  std::unique_ptr<CommandChain> chain;
  ArgumentBuffer arguments;
};

// A duplicate of ordinary host memory.
struct Staged {
  std::vector<std::byte> bytes;
  spirv::StagingBudget::Share share;
};

// One side of a copy or a fill.
struct Operand {
  std::optional<KnownMemory::Range> memory;  // absent for ordinary host memory
  Gpu* handler;                              // the GPU that should touch it: the queue's own, if that can

  // How far from `at` one command can go.
  std::size_t reach(const std::byte* at) const {
    return memory->note.placement == Placement::mapped ? HostPages::piece_from(memory->bytes, at) : SIZE_MAX;
  }
};

// Opens the fence once the event has passed. An event of one driver means nothing to another, so a thread must watch.
void open_after(std::shared_ptr<GpuEvent> event, std::unique_ptr<HostFence> fence) {
  struct Watch {
    std::shared_ptr<GpuEvent> event;
    std::unique_ptr<HostFence> fence;
  };
  std::thread([watch = std::make_unique<Watch>(Watch{std::move(event), std::move(fence)})]() mutable {
    std::ignore = watch->event->wait_quietly();  // the step behind the fence asks again
    const auto delay = delay_driver_shutdown();
    if (process_stage() == Stage::driver_gone) std::ignore = watch.release();
    watch.reset();
  }).detach();
}

class GpuQueue final : public Queue, spirv::DeferredRelease::Source {
 public:
  GpuQueue(Device& device, Gpu& gpu, std::unique_ptr<CommandChain> chain)
      : device_(device), gpu_(gpu), asserts_(device.failed_asserts(), id()) {
    lane_->chain = std::move(chain);
    gpu_.context.deferred.add(*this);
  }
  ~GpuQueue() override { gpu_.context.deferred.remove(*this); }

  Status launch(Kernel& kernel, const Launch& launch) override {
    auto& ours = static_cast<GpuKernel&>(kernel);
    HFB_CHECK(keep_pace());
    HFB_TRY(Command command, ours.prepare(launch));
    HFB_CHECK(backlog_->is_in_use() ? submit_copy_of(ours, launch, command)
                                    : ours.append_to(*lane_->chain, lane_->arguments, launch, std::move(command)));
    if (ours.assert_flag()) asserts_.add(ours.assert_flag());
    return {};
  }

  Status copy(MutableBytes to, Bytes from) override {
    if (to.data() == from.data()) return {};
    HFB_TRY(const Operand target, locate(to));
    HFB_TRY(const Operand source, locate(from));
    if (target.handler != &gpu_ || source.handler != &gpu_) {
      HFB_CHECK(synchronize());
      return relay_copy(*target.handler, to, *source.handler, from);
    }
    if (target.memory && source.memory) return copy_known(target, to, source, from);
    if (auto share = target.memory ? staging_.reserve(from.size(), [&] { lane_->chain->retire(); }) : nullptr) {
      const auto staged = std::make_shared<const Staged>(Staged{{from.begin(), from.end()}, std::move(share)});
      return submit([=](Lane& lane) -> Status {
        HFB_CHECK(lane.chain->append_copy({.reads_shared_memory = true, .resource = staged}, to, staged->bytes));
        return {};
      });
    }
    HFB_CHECK(backlog_->wait());
    HFB_TRY(const SignalPtr copied, lane_->chain->append_copy({Visibility::host, is_shared(source)}, to, from));
    // The caller's memory must be done with even if the rest fails.
    HFB_CHECK(copied->wait());
    return synchronize();
  }

  Status fill(MutableBytes to, Bytes pattern) override {
    HFB_TRY(const Operand target, locate(to));
    if (target.handler != &gpu_) {
      HFB_CHECK(synchronize());
      return relay_fill(*target.handler, to, pattern);
    }
    std::array<std::byte, sizeof(std::uint32_t)> unit{};
    std::ranges::copy(pattern, unit.begin());
    return submit([=, unit_size = pattern.size()](Lane& lane) -> Status {
      for (MutableBytes rest = to; !rest.empty();) {
        const std::size_t size = std::min(rest.size(), target.memory ? target.reach(rest.data()) : SIZE_MAX);
        HFB_CHECK(lane.chain->append({}, [&](const Link& link) {
          return HFB_ZE(zeCommandListAppendMemoryFill, link.list, rest.data(), unit.data(), unit_size, size,
                        link.signal, link.wait_count, link.waits);
        }));
        rest = rest.subspan(size);
      }
      return {};
    });
  }

  // Level Zero prefetches only to the list's own GPU. Pages come to the host when it touches them.
  Status prefetch(Bytes range, const Device* to) override {
    if (to != &device_ || !gpu_.moves(range.data())) return {};
    return submit([range](Lane& lane) {
      return lane.chain->append_hint([&](ze_command_list_handle_t list) {
        return HFB_ZE(zeCommandListAppendMemoryPrefetch, list, range.data(), range.size());
      });
    });
  }

  Result<std::shared_ptr<Event>> record() override {
    auto event = std::make_shared<GpuEvent>(gpu_, asserts_);
    HFB_CHECK(submit([event](Lane& lane) { return event->append_to(*lane.chain); },
                     [event](const Status& status) {
                       if (!status) event->abandon(status.error());
                     }));
    return event;
  }

  Status wait_for(const std::shared_ptr<Event>& event) override {
    const auto awaited = std::static_pointer_cast<GpuEvent>(event);
    if (&awaited->context() != &gpu_.context) {
      HFB_TRY(const bool passed, awaited->is_complete());
      if (passed) return {};
      open_after(awaited, backlog_->hold());
      return submit([awaited](Lane&) { return awaited->wait_quietly(); });
    }
    if (!awaited->is_settled()) awaited->keep_until_settled(backlog_->hold());
    return submit([awaited](Lane& lane) -> Status {
      HFB_TRY(SignalPtr signal, awaited->signal());
      HFB_CHECK(lane.chain->append_barrier({.also_after = std::move(signal)}));
      return {};
    });
  }

  Result<std::unique_ptr<HostFence>> hold() override { return backlog_->hold(); }

  Status synchronize() override {
    const spirv::AssertWatch::Flags flags = asserts_.take();
    const Status appended = backlog_->wait();
    Status finished = lane_->chain->finish();  // also if the rest is lost, since the caller may go on to free memory
    if (finished) finished = appended ? gpu_.context.output.flush() : appended;
    HFB_CHECK(asserts_.conclude(flags, finished));
    gpu_.context.deferred.collect();
    return {};
  }

 private:
  using Progress = spirv::DeferredRelease::Progress;

  // Neither the backlog nor the driver's list has a limit. So every so often this sets a milestone, and waits for the
  // one before.
  Status keep_pace() {
    if (++commands_ % (spirv::kMostQueuedCommands / 2) != 0) return {};
    HFB_TRY(const std::shared_ptr<Event> next, record());
    std::unique_lock lock(milestone_mutex_);
    const auto previous = std::exchange(milestone_, std::static_pointer_cast<GpuEvent>(next));
    lock.unlock();
    return previous ? previous->wait_quietly() : Status();
  }

  // Calls append(lane) now or, if the queue is held, in its turn. Only then is `then` called.
  template <class Then = std::nullptr_t>
  Status submit(const auto& append, const Then& then = nullptr) {
    HFB_CHECK(keep_pace());
    if (backlog_->is_in_use()) {
      HFB_TRY(const bool waits, backlog_->offer({[lane = lane_, append] { return append(*lane); }, then}));
      if (waits) return {};
    }
    return append(*lane_);
  }

  Status submit_copy_of(GpuKernel& kernel, const Launch& launch, const Command& command) {
    return submit([&kernel, launch, command, values = kernel.pack(launch)](Lane& lane) {
      std::vector<const void*> addresses;
      for (const Parameter& parameter : kernel.info().parameters) addresses.push_back(values.data() + parameter.offset);
      Launch copy = launch;
      copy.arguments = addresses;
      return kernel.append_to(*lane.chain, lane.arguments, copy, command);
    });
  }

  Status copy_known(const Operand& target, MutableBytes to, const Operand& source, Bytes from) {
    return submit([=, shared = is_shared(source)](Lane& lane) -> Status {
      for (std::size_t at = 0, size = 0; at < to.size(); at += size) {
        size = std::min({to.size() - at, target.reach(&to[at]), source.reach(&from[at])});
        HFB_CHECK(
            lane.chain->append_copy({.reads_shared_memory = shared}, to.subspan(at, size), from.subspan(at, size)));
      }
      return {};
    });
  }

  Result<Operand> locate(Bytes bytes) const {
    const auto memory = gpu_.machine.known_memory.find(bytes.data());
    // Registered memory is part of something larger, which a copy may go on into.
    if (!memory || !contains(memory->bytes, &bytes.back())) return Operand{std::nullopt, &gpu_};
    HFB_TRY(const bool usable, gpu_.can_use(memory->note));
    return Operand{memory, usable ? &gpu_ : memory->note.gpu};
  }

  bool is_shared(const Operand& operand) const { return !operand.memory || !gpu_.owns(operand.memory->note); }

  // The chain is a source too, but knows nothing of the backlog.
  Progress mark_progress() override {
    if (backlog_->is_in_use()) {
      struct Mark {
        std::atomic<bool> is_made = false;
        Progress progress;
      };
      const auto mark = std::make_shared<Mark>();
      const Result<bool> waits = backlog_->offer({.then = [mark, lane = lane_](const Status&) {
        mark->progress = lane->chain->mark_progress();
        mark->is_made = true;
      }});
      if (waits && *waits) return [mark] { return mark->is_made && mark->progress(); };
    }
    return lane_->chain->mark_progress();
  }

  const Device& device_;
  Gpu& gpu_;
  std::shared_ptr<Lane> lane_ = std::make_shared<Lane>();
  std::shared_ptr<Backlog> backlog_ = std::make_shared<Backlog>();
  std::atomic<std::size_t> commands_ = 0;
  std::mutex milestone_mutex_;
  std::shared_ptr<GpuEvent> milestone_;
  spirv::StagingBudget staging_;
  spirv::AssertWatch asserts_;
};

ze_command_queue_priority_t to_driver(Priority priority) {
  switch (priority) {
    case Priority::high: return ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH;
    case Priority::low: return ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW;
    case Priority::normal: break;
  }
  return ZE_COMMAND_QUEUE_PRIORITY_NORMAL;
}

}  // namespace

Result<std::unique_ptr<Queue>> create_queue(Device& device, Gpu& gpu, Priority priority) {
  HFB_TRY(auto chain, gpu.create_chain(to_driver(priority)));
  return std::make_unique<GpuQueue>(device, gpu, std::move(chain));
}

}  // namespace hfb::level_zero
