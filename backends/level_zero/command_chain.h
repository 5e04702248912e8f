// Commands that run in order.
//
// A list that the driver keeps in order needs a signal only where someone will ask for one. An older driver promises no
// order among the commands of a list, so there each command sets a signal and waits for that of the one before.
// Where the program adds commands to such a list, each of ours also stands between two barriers.
#pragma once

#include <array>
#include <atomic>

#include "backends/level_zero/context.h"
#include "runtime/device/rows.h"

namespace hfb::level_zero {

// A region's sizes and pitches have 32 bits, and Intel's driver also multiplies them in 32.
inline constexpr std::size_t kLargestRegion = INT32_MAX;

// The last three arguments of every zeCommandListAppend function, and the first.
struct Link {
  ze_command_list_handle_t list;
  ze_event_handle_t signal;
  std::uint32_t wait_count;
  ze_event_handle_t* waits;
  std::uint64_t* timestamp;  // the signal's
};

struct Command {
  Visibility visibility = Visibility::list;
  // The host or another GPU may have written such memory at any time, so the GPU must first drop its cached copies.
  bool reads_shared_memory = false;
  SignalPtr also_after;                  // something else to wait for
  std::shared_ptr<const void> resource;  // kept until the command has finished

  bool needs_signal() const { return visibility == Visibility::host || also_after || resource; }
};

// Safe from any thread. No lock is held during a wait.
class CommandChain final : DeferredRelease::Source {
 public:
  static Result<std::unique_ptr<CommandChain>> create(Context& context, ze_device_handle_t device, std::uint32_t group,
                                                      ze_command_queue_priority_t priority);

  CommandChain(Context& context, MaybeOwned<CommandListHandle> list, bool is_in_order);
  ~CommandChain() override;

  // From now on the program may append to the list. Every command then has a signal, so that mark_progress() never
  // appends one behind the program's back.
  Result<ze_command_list_handle_t> share();

  // `append_to` takes a Link, appends one command and returns a Status. The result is that command's signal, which may
  // be null unless it has Visibility::host.
  Result<SignalPtr> append(Command command, const auto& append_to) {
    const bool is_shared = is_shared_.load(std::memory_order_relaxed);
    const Visibility visibility = command.visibility;
    SignalPtr signal, fence;
    if (!is_in_order_ || is_shared || command.needs_signal()) {
      HFB_TRY(signal, context_.signals(visibility).take());
    }
    if (is_shared && !is_in_order_) {
      HFB_TRY(fence, context_.signals(visibility).take());
    }
    std::array<ze_event_handle_t, 3> waits{};
    std::uint32_t count = 0;
    if (command.reads_shared_memory) {
      HFB_TRY(waits[count++], context_.host_signals.always_set());
    }
    if (command.also_after) waits[count++] = command.also_after->handle();
    const std::lock_guard lock(mutex_);
    if (!is_in_order_ && !pending_.empty()) waits[count++] = pending_.back().signal->handle();
    if (fence) HFB_CHECK(append_fence(nullptr));
    HFB_CHECK(append_to(Link{list_.get(), signal ? signal->handle() : nullptr, count, count ? waits.data() : nullptr,
                             signal ? signal->timestamp : nullptr}));
    ends_unsignalled_ = !signal;
    if (signal) keep({signal, std::move(command)});
    if (fence) {
      HFB_CHECK(append_fence(fence->handle()));
      keep({std::move(fence), {visibility}});
    }
    return signal;
  }

  // For a call that takes the list alone, and has no events.
  Status append_hint(const auto& append_to) {
    std::unique_lock lock(mutex_);
    HFB_CHECK(append_to(list_.get()));
    ends_unsignalled_ = true;
    lock.unlock();
    if (is_shared_) HFB_CHECK(append_barrier({}));
    return {};
  }

  Result<SignalPtr> append_barrier(Command command);

  // Unless the shape is a line, neither extent is above kLargestRegion.
  Result<SignalPtr> append_copy(Command command, const Rows& to, const Rows& from, Shape shape);

  // Waits for every command so far, and makes its results visible to the host.
  Status finish();

  // Drops the resources of the commands that have finished.
  void retire();

  DeferredRelease::Progress mark_progress() override;

 private:
  struct Pending {
    SignalPtr signal;
    Command command;
  };

  // Asking the driver what has finished costs as much as a small launch, so it is done for many at once.
  static constexpr std::uint64_t kRetireInterval = 64;

  // With no events to wait for, a barrier waits for all that is before it.
  Status append_fence(ze_event_handle_t signal) {
    return HFB_ZE(zeCommandListAppendBarrier, list_.get(), signal, 0, nullptr);
  }

  Result<SignalPtr> append_last_fence();
  void keep(Pending command);
  void retire_finished();

  Context& context_;
  bool is_in_order_;
  std::atomic<bool> is_shared_ = false;
  std::mutex mutex_;
  std::deque<Pending> pending_;  // the commands that have a signal, oldest first
  bool ends_unsignalled_ = false;
  std::uint64_t kept_ = 0;
  MaybeOwned<CommandListHandle> list_;
};

}  // namespace hfb::level_zero
