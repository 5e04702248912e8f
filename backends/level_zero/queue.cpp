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

// One side of a copy or a fill.
struct Operand {
  Rows rows;
  std::optional<KnownMemory::Range> memory;  // absent for ordinary host memory, and for our own
  Gpu* handler = nullptr;                    // the GPU that should touch it: the queue's own, if that can

  // As much of a piece as one command can take.
  Shape trim(const Piece& piece) const {
    const Rows from = rows.at(piece);
    const bool is_mapped = memory && memory->note.placement == Placement::mapped;
    const std::size_t reach = is_mapped ? HostPages::piece_from(memory->bytes, from.start) : SIZE_MAX;
    const Shape shape = from.within(piece.shape, reach);
    return shape.is_line() ? shape : from.within(shape, std::max(kLargestRegion, shape.width));
  }
};

// `copy` takes the two ends and the shape of one command.
Status for_each_command(const Operand& to, const Operand& from, Shape shape, const auto& copy) {
  const auto trim = [&](Piece piece) {
    piece.shape = to.trim(piece);
    return from.trim(piece);
  };
  return for_each_piece(shape, trim,
                        [&](const Piece& piece) { return copy(to.rows.at(piece), from.rows.at(piece), piece.shape); });
}

// Copies and fills that touch memory which the queue's own GPU cannot reach, as with a card beside an integrated GPU.
// Every GPU reaches the host's memory, so they pass through that. They wait, and keep no order with any queue.
// With no source, each row gets `pattern`.
Status relay(const Operand& to, const Operand* from, Shape shape, Bytes pattern = {}) {
  std::vector<std::byte> buffer(std::min(shape.size(), kRelayStep));
  for (std::size_t at = 0; !from && at < buffer.size(); ++at) buffer[at] = pattern[at % pattern.size()];
  const auto copy_on = [](Gpu& gpu) { return [&gpu](const auto&... command) { return gpu.copy_now(command...); }; };
  return for_each_packed_piece(shape, kRelayStep, [&](const Piece& piece) -> Status {
    const Operand between{Rows::packed(buffer.data(), piece.shape)};
    if (from)
      HFB_CHECK(for_each_command(between, {from->rows.at(piece), from->memory}, piece.shape, copy_on(*from->handler)));
    return for_each_command({to.rows.at(piece), to.memory}, between, piece.shape, copy_on(*to.handler));
  });
}

// The driver's side of a queue. The steps in a backlog share it, since the last may still run when the queue goes.
struct DriverQueue {
  std::mutex spare_line_mutex;
  MemoryHandle spare_line;  // kRelayStep bytes on the GPU, from the first fill that has gaps
  std::unique_ptr<CommandChain> chain;
  ArgumentBuffer arguments;

  // `command` goes with each part. The result is the signal of the last.
  Result<SignalPtr> copy(const Command& command, const Operand& to, const Operand& from, Shape shape) const {
    SignalPtr last;
    HFB_CHECK(for_each_command(to, from, shape, [&](const auto&... part) -> Status {
      HFB_TRY(last, chain->append_copy(command, part...));
      return {};
    }));
    return last;
  }

  Status fill_line(const Operand& to, std::size_t size, Bytes pattern) const {
    return for_each_command(to, to, {size}, [&](const Rows& part, const Rows&, Shape shape) -> Status {
      HFB_CHECK(chain->append({}, [&](const Link& link) {
        return HFB_ZE(zeCommandListAppendMemoryFill, link.list, part.start, pattern.data(), pattern.size(), shape.width,
                      link.signal, link.wait_count, link.waits);
      }));
      return {};
    });
  }
};

// A duplicate of ordinary host memory.
struct Staged {
  std::vector<std::byte> bytes;
  StagingBudget::Share share;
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

  Status copy(const Rows& to, const Rows& from, Shape shape) override {
    HFB_TRY(const Operand target, locate(to, shape));
    HFB_TRY(const Operand source, locate(from, shape));
    if (target.handler != &gpu_ || source.handler != &gpu_) {
      HFB_CHECK(synchronize());
      return relay(target, &source, shape);
    }
    if (target.memory && source.memory)
      return submit_copy({.reads_shared_memory = is_shared(source)}, target, source, shape);
    if (auto share = target.memory ? staging_.reserve(shape.size(), [&] { queue_->chain->retire(); }) : nullptr) {
      const auto staged = std::make_shared<Staged>(Staged{std::vector<std::byte>(shape.size()), std::move(share)});
      const Rows packed = Rows::packed(staged->bytes.data(), shape);
      copy_rows(packed, from, shape);
      return submit_copy({.reads_shared_memory = true, .resource = staged}, target, {packed}, shape);
    }
    HFB_CHECK(backlog_->wait());
    const Result<SignalPtr> copied = queue_->copy({Visibility::host, is_shared(source)}, target, source, shape);
    // The caller's memory must be done with even if the rest fails.
    const Status waited = copied ? (*copied)->wait() : queue_->chain->finish();
    HFB_CHECK(copied);
    HFB_CHECK(waited);
    return synchronize();
  }

  Status fill(const Rows& to, Shape shape, Bytes pattern) override {
    HFB_TRY(const Operand target, locate(to, shape));
    if (target.handler != &gpu_) {
      HFB_CHECK(synchronize());
      return relay(target, nullptr, shape, pattern);
    }
    std::array<std::byte, sizeof(std::uint32_t)> unit{};
    std::ranges::copy(pattern, unit.begin());
    const auto pattern_of = [unit_size = pattern.size()](const auto& kept) { return Bytes(kept).first(unit_size); };
    if (shape.width >= kRelayStep || shape.is_line()) {
      return submit([=](DriverQueue& queue) {
        return for_each_row(shape, [&](const Piece& row) {
          return queue.fill_line({to.at(row), target.memory}, shape.width, pattern_of(unit));
        });
      });
    }
    // Level Zero fills only lines. So one is filled, and copied into the rows.
    HFB_TRY(std::byte * line, spare_line());
    return submit([=](DriverQueue& queue) -> Status {
      const std::lock_guard lock(queue.spare_line_mutex);
      HFB_CHECK(queue.fill_line({line}, std::min(shape.size(), kRelayStep), pattern_of(unit)));
      return for_each_packed_piece(shape, kRelayStep, [&](const Piece& piece) -> Status {
        HFB_CHECK(queue.copy({}, {to.at(piece), target.memory}, {Rows::packed(line, piece.shape)}, piece.shape));
        return {};
      });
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

  Result<NativeQueue> share() override {
    HFB_CHECK(backlog_->wait());
    HFB_TRY(ze_command_list_handle_t list, queue_->chain->share());
    return NativeQueue{address_of(list)};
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

  Status submit_copy(const Command& command, const Operand& to, const Operand& from, Shape shape) {
    return submit([=](DriverQueue& queue) -> Status {
      HFB_CHECK(queue.copy(command, to, from, shape));
      return {};
    });
  }

  Result<std::byte*> spare_line() {
    const std::lock_guard lock(queue_->spare_line_mutex);
    if (!queue_->spare_line) {
      HFB_TRY(queue_->spare_line, gpu_.allocate_in_driver(Placement::device, kRelayStep));
    }
    return static_cast<std::byte*>(queue_->spare_line.get());
  }

  Result<Operand> locate(const Rows& rows, Shape shape) const {
    auto memory = gpu_.find_memory(rows.start);
    // The program's memory is in the context of one driver, which need not be this GPU's.
    for (auto other = gpu_.machine.gpus.begin(); !memory && program_shares_driver && other != gpu_.machine.gpus.end();
         ++other) {
      if (&(*other)->context != &gpu_.context) memory = (*other)->find_memory(rows.start);
    }
    // Registered memory is part of something larger, which a copy may go on into.
    if (!memory || !contains(memory->bytes, &rows.extent(shape).back())) return Operand{rows, std::nullopt, &gpu_};
    HFB_TRY(const bool usable, gpu_.can_use(memory->note));
    return Operand{rows, memory, usable ? &gpu_ : memory->note.gpu};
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

// False only if the driver can answer, and the answer is another.
template <class T>
bool may_have(ze_command_list_handle_t list, ze_result_t (*ask)(ze_command_list_handle_t, T*), T expected) {
  T answer{};
  return !ask || ask(list, &answer) != ZE_RESULT_SUCCESS || answer == expected;
}

}  // namespace

Result<std::unique_ptr<Queue>> Gpu::create_queue(Priority priority) {
  HFB_TRY(auto chain, create_chain(to_driver(priority)));
  return std::make_unique<GpuQueue>(*this, std::move(chain));
}

// Only the newest drivers can be asked whether a list keeps order, so it is taken not to.
Result<std::unique_ptr<Queue>> Gpu::adopt_queue(NativeQueue queue, Ownership ownership) {
  auto* list = reinterpret_cast<ze_command_list_handle_t>(queue);
  if (!may_have(list, api().list_context, context.handle.get()) || !may_have(list, api().list_device, handle)) {
    return fail(Errc::invalid_handle, hex(list), " is not a command list of HIP's context and of that device");
  }
  if (!may_have(list, api().list_is_immediate, ze_bool_t{1})) {
    return fail(Errc::invalid_argument, "the command list is not an immediate one");
  }
  return std::make_unique<GpuQueue>(
      *this, std::make_unique<CommandChain>(context, adopt<CommandListHandle>(list, ownership), false));
}

}  // namespace hfb::level_zero
