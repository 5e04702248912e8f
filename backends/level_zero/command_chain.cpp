#include "backends/level_zero/command_chain.h"

#include <algorithm>

#include "backends/level_zero/newer_api.h"

namespace hfb::level_zero {
namespace {

bool is_known_to_be_set(const Signal& signal) {
  const Result<bool> set = signal.is_set();
  return set && *set;
}

}  // namespace

Result<std::unique_ptr<CommandChain>> CommandChain::create(Context& context, ze_device_handle_t device,
                                                           std::uint32_t group, ze_command_queue_priority_t priority) {
  ze_command_queue_desc_t description{.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                      .ordinal = group,
                                      .flags = context.features.has_in_order_lists ? kInOrderFlag : 0,
                                      .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
                                      .priority = priority};
  ze_command_list_handle_t list = nullptr;
  const auto create_list = [&] {
    return api().zeCommandListCreateImmediate(context.handle.get(), device, &description, &list);
  };
  ze_result_t code = create_list();
  // The validation layer of a loader that is older than the driver does not know the flag.
  if (code == ZE_RESULT_ERROR_INVALID_ENUMERATION && std::exchange(description.flags, 0) != 0) code = create_list();
  HFB_CHECK(check(code, "zeCommandListCreateImmediate"));
  return std::make_unique<CommandChain>(context, CommandListHandle(list), description.flags != 0);
}

CommandChain::CommandChain(Context& context, MaybeOwned<CommandListHandle> list, bool is_in_order)
    : context_(context), is_in_order_(is_in_order), list_(std::move(list)) {
  context_.deferred.add(*this);
}

// A list must not go while it may be running, as it can be after a wait has failed.
// NOLINTNEXTLINE(bugprone-exception-escape): it sees the reading of Results that were checked first
CommandChain::~CommandChain() {
  if (!mark_progress()()) {
    struct Remains {
      std::deque<Pending> pending;
      MaybeOwned<CommandListHandle> list;
    };
    const auto remains = std::make_shared<Remains>();
    context_.deferred.release_later(remains);  // while it can still see our commands
    const std::lock_guard lock(mutex_);
    *remains = {std::exchange(pending_, {}), std::move(list_)};
  }
  context_.deferred.remove(*this);
}

Result<ze_command_list_handle_t> CommandChain::share() {
  if (is_shared_.exchange(true)) return list_.get();
  std::unique_lock lock(mutex_);
  const bool has_work = ends_unsignalled_ || !pending_.empty();
  lock.unlock();
  if (has_work) HFB_CHECK(append_barrier({}));
  return list_.get();
}

Result<SignalPtr> CommandChain::append_barrier(Command command) {
  return append(std::move(command), [](const Link& link) {
    return HFB_ZE(zeCommandListAppendBarrier, link.list, link.signal, link.wait_count, link.waits);
  });
}

Result<SignalPtr> CommandChain::append_copy(Command command, const Rows& to, const Rows& from, Shape shape) {
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  return append(std::move(command), [&](const Link& link) {
    if (shape.is_line()) {
      return HFB_ZE(zeCommandListAppendMemoryCopy, link.list, to.start, from.start, shape.width, link.signal,
                    link.wait_count, link.waits);
    }
    // A depth of 0 makes it a copy in two dimensions, which has no use for the pitch of slices.
    const ze_copy_region_t region{.width = narrow(shape.width),
                                  .height = narrow(shape.height),
                                  .depth = shape.depth > 1 ? narrow(shape.depth) : 0};
    const auto slice_pitch = [&](const Rows& rows) { return region.depth ? narrow(rows.slice_pitch) : 0; };
    return HFB_ZE(zeCommandListAppendMemoryCopyRegion, link.list, to.start, &region, narrow(to.row_pitch),
                  slice_pitch(to), from.start, &region, narrow(from.row_pitch), slice_pitch(from), link.signal,
                  link.wait_count, link.waits);
  });
}

// Nothing of ours follows it, so once it has passed the program may destroy its list.
Result<SignalPtr> CommandChain::append_last_fence() {
  HFB_TRY(SignalPtr signal, context_.host_signals.take());
  const std::lock_guard lock(mutex_);
  HFB_CHECK(append_fence(signal->handle()));
  ends_unsignalled_ = false;
  keep({signal, {Visibility::host}});
  return signal;
}

Status CommandChain::finish() {
  std::unique_lock lock(mutex_);
  const bool knows_its_end = !ends_unsignalled_ && !is_shared_;
  if (knows_its_end && pending_.empty()) return {};
  const bool ends_visibly = knows_its_end && pending_.back().command.visibility == Visibility::host;
  SignalPtr last = ends_visibly ? pending_.back().signal : nullptr;
  lock.unlock();
  if (!last) {
    HFB_TRY(last, is_shared_ ? append_last_fence() : append_barrier({Visibility::host}));
  }
  HFB_CHECK(last->wait());
  lock.lock();
  const auto newest_finished = std::ranges::find(pending_, last, &Pending::signal);
  if (newest_finished != pending_.end()) pending_.erase(pending_.begin(), newest_finished);
  return {};
}

DeferredRelease::Progress CommandChain::mark_progress() {
  std::unique_lock lock(mutex_);
  Result<SignalPtr> last = pending_.empty() ? nullptr : pending_.back().signal;
  if (ends_unsignalled_) {
    lock.unlock();
    last = append_barrier({Visibility::host});
  }
  // With no way to know, leaking is the safe answer.
  return [last] { return last && (!*last || is_known_to_be_set(**last)); };
}

void CommandChain::retire() {
  const std::lock_guard lock(mutex_);
  retire_finished();
}

void CommandChain::keep(Pending command) {
  pending_.push_back(std::move(command));
  if (++kept_ % kRetireInterval == 0) retire_finished();
}

// Commands finish in order, so a search finds the newest that has. That one stays: the next may still be reading its
// signal, and if there is no next, the host may not have been shown its results.
void CommandChain::retire_finished() {
  const auto has_finished = [](const Pending& pending) { return is_known_to_be_set(*pending.signal); };
  if (pending_.size() < 2 || !has_finished(pending_[1])) return;
  const auto unfinished = has_finished(pending_.back())
                              ? pending_.end()
                              : std::partition_point(pending_.begin() + 2, pending_.end(), has_finished);
  pending_.erase(pending_.begin(), unfinished - 1);
}

}  // namespace hfb::level_zero
