#include "runtime/hip/state/context.h"

#include <algorithm>
#include <bit>

#include "runtime/base/lifecycle.h"

namespace hfb::hip {

namespace {

// For the null stream, which is never destroyed. Copying such a pointer counts nothing.
std::shared_ptr<Stream> unowned(Stream* stream) { return {std::shared_ptr<void>(), stream}; }

}  // namespace

Result<std::shared_ptr<Stream>> Context::null_stream() {
  Stream* stream = null_stream_.load();
  if (stream) return unowned(stream);
  HFB_TRY(std::unique_ptr<Queue> queue, device_.create_queue(Priority::normal));
  auto mine = std::make_unique<Stream>(*this, std::move(queue), hipStreamDefault, Priority::normal);
  active = true;
  return unowned(null_stream_.compare_exchange_strong(stream, mine.get()) ? mine.release() : stream);
}

Result<std::shared_ptr<Stream>> Context::create_stream(unsigned flags, Priority priority) {
  tidy();
  HFB_TRY(std::unique_ptr<Queue> queue, device_.create_queue(priority));
  auto stream = std::make_shared<Stream>(*this, std::move(queue), flags, priority);
  const std::lock_guard lock(mutex_);
  streams_.push_back(stream);
  has_streams_ = active = true;
  return stream;
}

std::vector<std::shared_ptr<Stream>> Context::streams() {
  const std::lock_guard lock(mutex_);
  return streams_;
}

Status Context::order(Stream& stream) {
  Stream* null = null_stream_.load();
  if (&stream != null) return null ? stream.follow(*null, stream.seen_of_null_stream) : Status();
  if (!has_streams_) return {};

  std::vector<std::shared_ptr<Stream>> busy;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& other : streams_) {
      if (other->is_blocking() && other->has_work_beyond(other->seen_by_null_stream)) busy.push_back(other);
    }
  }
  for (const auto& other : busy) HFB_CHECK(null->follow(*other, other->seen_by_null_stream));
  return {};
}

std::vector<std::shared_ptr<Stream>> Context::busy_streams() {
  std::vector<std::shared_ptr<Stream>> busy = streams();
  if (Stream* null = null_stream_.load()) busy.push_back(unowned(null));
  std::erase_if(busy, [](const auto& stream) { return !stream->has_work_beyond(0); });
  return busy;
}

bool Context::is_busy() {
  if (other_threads_were_killed() && !std::unique_lock(mutex_, std::try_to_lock)) return true;
  return !busy_streams().empty();
}

Status Context::synchronize() {
  for (const auto& stream : busy_streams()) HFB_CHECK(stream->synchronize());
  tidy();
  return unreported.take();
}

void Context::free_after(std::shared_ptr<Event> event, std::shared_ptr<Memory> memory) {
  const std::lock_guard lock(mutex_);
  pending_frees_.push_back({std::move(event), std::move(memory)});
}

Status Context::finish_frees() {
  std::vector<std::shared_ptr<Event>> events;
  {
    const std::lock_guard lock(mutex_);
    for (const PendingFree& free : pending_frees_) events.push_back(free.after);
  }
  for (const auto& event : events) HFB_CHECK(event->wait());
  tidy();
  return {};
}

void Context::tidy() {
  std::vector<std::shared_ptr<Stream>> abandoned;
  std::vector<PendingFree> frees;
  std::unique_lock lock(mutex_);
  for (const auto& stream : streams_) {
    if (stream.use_count() == 1) abandoned.push_back(stream);
  }
  frees.swap(pending_frees_);
  lock.unlock();

  // On a lost device nothing is ever done, and so nothing is released.
  const auto is_true = [](const Result<bool>& answer) { return answer && *answer; };
  std::erase_if(abandoned, [&](const auto& stream) {
    const Result<bool> idle = stream->is_idle();
    unreported.note(idle);
    return !is_true(idle);
  });
  std::erase_if(frees, [&](const PendingFree& free) { return is_true(free.after->has_passed()); });

  lock.lock();
  for (const auto& stream : abandoned) std::erase(streams_, stream);
  has_streams_ = !streams_.empty();
  std::ranges::move(frees, std::back_inserter(pending_frees_));
}

bool Context::add_peer(Device& peer) {
  const std::lock_guard lock(mutex_);
  return peers_.insert(&peer).second;
}

bool Context::remove_peer(Device& peer) {
  const std::lock_guard lock(mutex_);
  return peers_.erase(&peer) > 0;
}

std::set<Device*> Context::peers() {
  const std::lock_guard lock(mutex_);
  return peers_;
}

Status Context::set_flags(unsigned flags) {
  constexpr unsigned kKnownFlags = hipDeviceScheduleMask | hipDeviceMapHost | hipDeviceLmemResizeToMax;
  const unsigned schedule = flags & hipDeviceScheduleMask;
  if ((flags & ~kKnownFlags) || std::popcount(schedule) > 1) {
    return fail(Errc::invalid_argument, "the device flags ", hex(flags), " are unknown or in conflict");
  }
  flags_ = schedule;
  return {};
}

void Context::reset_settings() {
  flags_ = std::nullopt;
  heap_size = kDefaultHeapSize;
  stack_size = kDefaultStackSize;
  active = false;
}

}  // namespace hfb::hip
