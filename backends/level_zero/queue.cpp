// Queues on a GPU.
#include <thread>
#include "backends/common/queue_limits.h"
#include "backends/level_zero/backlog.h"
#include "backends/level_zero/event.h"
#include "backends/level_zero/kernel.h"
#include "runtime/base/os/lifecycle.h"

namespace hfb::level_zero {
namespace {

constexpr std::size_t kRelayStep = std::size_t{4} << 20;

// Copies and fills that touch memory which the queue's own GPU cannot reach, as with a card beside an integrated GPU.
// Every GPU reaches the host's memory, so they pass through that. They wait, and keep no order with any queue.
Status relay_copy(Gpu& writer, MutableBytes to, Gpu& reader, Bytes from) {
  std::vector<std::byte> buffer(std::min(to.size(), kRelayStep));
  for (std::size_t at = 0; at < to.size(); at += kRelayStep) {
    const MutableBytes part = std::span(buffer).first(std::min(kRelayStep, to.size() - at));
    HFB_CHECK(reader.copy_now(part, from.subspan(at, part.size())));
    HFB_CHECK(writer.copy_now(to.subspan(at, part.size()), part));
  }
  return {};
}

Status relay_fill(Gpu& writer, MutableBytes to, Bytes pattern) {
  std::vector<std::byte> buffer(std::min(to.size(), kRelayStep));
  for (std::size_t at = 0; at < buffer.size(); ++at) buffer[at] = pattern[at % pattern.size()];
  for (std::size_t at = 0; at < to.size(); at += kRelayStep) {
    const Bytes part = std::span(buffer).first(std::min(kRelayStep, to.size() - at));
    HFB_CHECK(writer.copy_now(to.subspan(at, part.size()), part));
  }
  return {};
}

// The driver's side of a queue. The steps in a backlog share it, since the last may still run when the queue goes.
struct DriverQueue {
  std::unique_ptr<CommandChain> chain;
  ArgumentBuffer arguments;
};

// A duplicate of ordinary host memory.
struct Staged {
  std::vector<std::byte> bytes;
  StagingBudget::Share share;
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

// Releases the fence once the event has passed. An event of one driver means nothing to another, so a thread must
// watch.
void release_after(std::shared_ptr<GpuEvent> event, std::unique_ptr<HostFence> fence) {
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

class GpuQueue final : public Queue, DeferredRelease::Source {
 public:
  GpuQueue(Gpu& gpu, std::unique_ptr<CommandChain> chain) : gpu_(gpu), asserts_(gpu.failed_asserts(), id()) {
    queue_->chain = std::move(chain);
    gpu_.context.deferred.add(*this);
  }
  ~GpuQueue() override { gpu_.context.deferred.remove(*this); }

  Status launch(Kernel& kernel, const Launch& launch) override {
    auto& ours = static_cast<GpuKernel&>(kernel);
    HFB_CHECK(keep_pace());
    HFB_TRY(Command command, ours.prepare(launch));
    HFB_CHECK(backlog_->is_in_use() ? submit_copy_of(ours, launch, command)
                                    : ours.append_to(*queue_->chain, queue_->arguments, launch, std::move(command)));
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
    if (auto share = target.memory ? staging_.reserve(from.size(), [&] { queue_->chain->retire(); }) : nullptr) {
      const auto staged = std::make_shared<const Staged>(Staged{{from.begin(), from.end()}, std::move(share)});
      return submit([=](DriverQueue& queue) -> Status {
        HFB_CHECK(queue.chain->append_copy({.reads_shared_memory = true, .resource = staged}, to, staged->bytes));
        return {};
      });
    }
    HFB_CHECK(backlog_->wait());
    HFB_TRY(const SignalPtr copied, queue_->chain->append_copy({Visibility::host, is_shared(source)}, to, from));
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
    return submit([=, unit_size = pattern.size()](DriverQueue& queue) -> Status {
      for (MutableBytes rest = to; !rest.empty();) {
        const std::size_t size = std::min(rest.size(), target.memory ? target.reach(rest.data()) : SIZE_MAX);
        HFB_CHECK(queue.chain->append({}, [&](const Link& link) {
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
    if (to != &gpu_ || !gpu_.moves(range.data())) return {};
    return submit([range](DriverQueue& queue) {
      return queue.chain->append_hint([&](ze_command_list_handle_t list) {
        return HFB_ZE(zeCommandListAppendMemoryPrefetch, list, range.data(), range.size());
      });
    });
  }

  Result<std::shared_ptr<Event>> record() override {
    auto event = std::make_shared<GpuEvent>(gpu_, asserts_);
    HFB_CHECK(submit([event](DriverQueue& queue) { return event->append_to(*queue.chain); },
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
      release_after(awaited, backlog_->hold());
      return submit([awaited](DriverQueue&) { return awaited->wait_quietly(); });
    }
    if (!awaited->is_settled()) awaited->keep_until_settled(backlog_->hold());
    return submit([awaited](DriverQueue& queue) -> Status {
      HFB_TRY(SignalPtr signal, awaited->signal());
      HFB_CHECK(queue.chain->append_barrier({.also_after = std::move(signal)}));
      return {};
    });
  }

  Result<std::unique_ptr<HostFence>> hold() override { return backlog_->hold(); }

  Status synchronize() override {
    const AssertWatch::Flags flags = asserts_.take();
    const Status appended = backlog_->wait();
    Status finished = queue_->chain->finish();  // also if the rest is lost, since the caller may go on to free memory
    if (finished) finished = appended ? gpu_.context.output.flush() : appended;
    HFB_CHECK(asserts_.conclude(flags, finished));
    gpu_.context.deferred.collect();
    return {};
  }

 private:
  using Progress = DeferredRelease::Progress;

  // Neither the backlog nor the driver's list has a limit. So every so often this sets a milestone, and waits for the
  // one before.
  Status keep_pace() {
    if (++commands_ % (kMostQueuedCommands / 2) != 0) return {};
    HFB_TRY(const std::shared_ptr<Event> next, record());
    std::unique_lock lock(milestone_mutex_);
    const auto previous = std::exchange(milestone_, std::static_pointer_cast<GpuEvent>(next));
    lock.unlock();
    return previous ? previous->wait_quietly() : Status();
  }

  // Calls append(queue) now or, if the queue is held, in its turn. Only then is `then` called.
  template <class Then = std::nullptr_t>
  Status submit(const auto& append, const Then& then = nullptr) {
    HFB_CHECK(keep_pace());
    if (backlog_->is_in_use()) {
      HFB_TRY(const bool waits, backlog_->offer({[queue = queue_, append] { return append(*queue); }, then}));
      if (waits) return {};
    }
    return append(*queue_);
  }

  Status submit_copy_of(GpuKernel& kernel, const Launch& launch, const Command& command) {
    return submit([&kernel, launch, command, values = kernel.pack(launch)](DriverQueue& queue) {
      std::vector<const void*> addresses;
      for (const Parameter& parameter : kernel.info().parameters) addresses.push_back(values.data() + parameter.offset);
      Launch copy = launch;
      copy.arguments = addresses;
      return kernel.append_to(*queue.chain, queue.arguments, copy, command);
    });
  }

  Status copy_known(const Operand& target, MutableBytes to, const Operand& source, Bytes from) {
    return submit([=, shared = is_shared(source)](DriverQueue& queue) -> Status {
      for (std::size_t at = 0, size = 0; at < to.size(); at += size) {
        size = std::min({to.size() - at, target.reach(&to[at]), source.reach(&from[at])});
        HFB_CHECK(
            queue.chain->append_copy({.reads_shared_memory = shared}, to.subspan(at, size), from.subspan(at, size)));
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
      const Result<bool> waits = backlog_->offer({.then = [mark, queue = queue_](const Status&) {
        mark->progress = queue->chain->mark_progress();
        mark->is_made = true;
      }});
      if (waits && *waits) return [mark] { return mark->is_made && mark->progress(); };
    }
    return queue_->chain->mark_progress();
  }

  Gpu& gpu_;
  std::shared_ptr<DriverQueue> queue_ = std::make_shared<DriverQueue>();
  std::shared_ptr<Backlog> backlog_ = std::make_shared<Backlog>();
  std::atomic<std::size_t> commands_ = 0;
  std::mutex milestone_mutex_;
  std::shared_ptr<GpuEvent> milestone_;
  StagingBudget staging_;
  AssertWatch asserts_;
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

Result<std::unique_ptr<Queue>> Gpu::create_queue(Priority priority) {
  HFB_TRY(auto chain, create_chain(to_driver(priority)));
  return std::make_unique<GpuQueue>(*this, std::move(chain));
}

}  // namespace hfb::level_zero
