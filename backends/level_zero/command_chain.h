// Commands that run in order.
//
// Level Zero promises no order among the commands of a list, even an immediate one. So each command sets a signal and
// waits for that of the one before. That costs one submission, where a barrier after each command would cost two.
#pragma once

#include <array>

#include "backends/level_zero/context.h"

namespace hfb::level_zero {

// The last three arguments of every zeCommandListAppend function, and the first.
struct Link {
  ze_command_list_handle_t list;
  ze_event_handle_t signal;
  std::uint32_t wait_count;
  ze_event_handle_t* waits;
  std::uint64_t* timestamp;  // the signal's
};

struct Command {
  Visibility visibility = Visibility::device;
  SignalPtr also_after;                  // something else to wait for
  std::shared_ptr<const void> resource;  // kept until the command has finished
};

// Safe from any thread. No lock is held during a wait.
class CommandChain final : spirv::DeferredRelease::Source {
 public:
  static Result<std::unique_ptr<CommandChain>> create(Context& context, ze_device_handle_t device, std::uint32_t group);

  CommandChain(Context& context, CommandListHandle list);
  ~CommandChain() override;

  // `append_to` takes a Link, appends one command and returns a Status. The result is that command's signal.
  Result<SignalPtr> append(Command command, const auto& append_to) {
    HFB_TRY(SignalPtr signal, context_.signals(command.visibility).take());
    const std::lock_guard lock(mutex_);
    std::array<ze_event_handle_t, 2> waits{};
    std::uint32_t count = 0;
    if (!pending_.empty()) waits[count++] = pending_.back().signal->handle();
    if (command.also_after) waits[count++] = command.also_after->handle();
    HFB_CHECK(append_to(Link{list_.get(), signal->handle(), count, count ? waits.data() : nullptr, signal->timestamp}));
    pending_.push_back({signal, std::move(command)});
    if (++appended_ % kRetireInterval == 0) retire_finished();
    return signal;
  }

  Result<SignalPtr> append_barrier(Command command);
  Result<SignalPtr> append_copy(Command command, MutableBytes to, Bytes from);

  // Waits for every command so far, and makes its results visible to the host.
  Status finish();

 private:
  struct Pending {
    SignalPtr signal;
    Command command;
  };

  // Asking the driver what has finished costs as much as a small launch, so it is done for many at once.
  static constexpr std::uint64_t kRetireInterval = 64;

  spirv::DeferredRelease::Progress mark_progress() override;
  void retire_finished();

  Context& context_;
  std::mutex mutex_;
  std::deque<Pending> pending_;  // oldest first
  std::uint64_t appended_ = 0;
  CommandListHandle list_;
};

}  // namespace hfb::level_zero
