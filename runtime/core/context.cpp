#include "runtime/core/context.h"

#include <algorithm>
#include <bit>

#include "runtime/base/os/lifecycle.h"

namespace hfb::hip {

namespace {

// For the null stream, which is never destroyed. Copying such a pointer counts nothing.
std::shared_ptr<Stream> unowned(Stream* stream) { return {std::shared_ptr<void>(), stream}; }

bool is_busy_stream(const Stream& stream) { return stream.has_work_beyond(0); }

}  // namespace

Result<std::shared_ptr<Stream>> Context::null_stream() {
  Stream* stream = null_stream_.load();
  if (stream) return unowned(stream);
  HFB_TRY(std::unique_ptr<Queue> queue, device_.create_queue(Priority::normal));
  auto mine = std::make_unique<Stream>(*this, std::move(queue), hipStreamDefault, Priority::normal);
  active = true;
  return unowned(null_stream_.compare_exchange_strong(stream, mine.get()) ? mine.release() : stream);
}

Result<std::shared_ptr<Stream>> Context::create_stream(unsigned flags, Priority priority,
                                                       const std::vector<bool>& mask) {
  collect_finished();
  HFB_TRY(std::unique_ptr<Queue> queue,
          mask.empty() ? device_.create_queue(priority) : device_.create_masked_queue(mask));
  std::shared_ptr<Stream> stream = make_stream(std::move(queue), flags, priority);
  stream->mask = mask;
  return stream;
}

Result<std::shared_ptr<Stream>> Context::adopt_stream(NativeQueue native, Ownership ownership) {
  collect_finished();
  HFB_TRY(std::unique_ptr<Queue> queue, device_.adopt_queue(native, ownership));
  std::shared_ptr<Stream> stream = make_stream(std::move(queue), hipStreamNonBlocking, Priority::normal);
  stream->borrows_queue = ownership == Ownership::borrowed;
  HFB_CHECK(stream->share());
  return stream;
}

std::shared_ptr<Stream> Context::make_stream(std::unique_ptr<Queue> queue, unsigned flags, Priority priority) {
  const auto stream = std::make_shared<Stream>(*this, std::move(queue), flags, priority);
  // Its nodes are made now, so that neither working nor letting go can fail.
  StreamSet::Streams seats(2, stream);
  const auto last_node = std::make_shared<StreamSet::Streams>(1, stream);
  std::shared_ptr<Stream> owned(stream.get(), [this, last_node](Stream*) {
    const std::lock_guard lock(mutex_);
    abandoned_.splice(abandoned_.begin(), *last_node);
    may_have_abandoned_ = true;
  });
  const std::lock_guard lock(mutex_);
  busy_set(*stream).enrol(stream->busy_seat, seats);
  if (stream->is_blocking()) unseen_.enrol(stream->unseen_seat, seats);
  active = true;
  return owned;
}

void Context::note_work(Stream& stream) {
  const std::lock_guard lock(mutex_);
  busy_set(stream).join(stream.busy_seat);
  unseen_.join(stream.unseen_seat);
}

Status Context::order(Stream& stream) {
  Stream* null = null_stream_.load();
  if (&stream != null) return null ? stream.follow(*null, stream.seen_of_null_stream) : Status();
  if (!unseen_.may_have_members()) return {};

  std::unique_lock lock(mutex_);
  const auto others = unseen_.members(
      &Stream::unseen_seat, [](const Stream& other) { return other.has_work_beyond(other.seen_by_null_stream); });
  lock.unlock();
  for (const auto& other : others) HFB_CHECK(null->follow(*other, other->seen_by_null_stream));
  return {};
}

// One by one, so that the answer "no" costs the same however many are busy.
Result<bool> Context::blocking_streams_are_idle() {
  for (;;) {
    std::unique_lock lock(mutex_);
    const auto first = busy_blocking_.members(&Stream::busy_seat, is_busy_stream, 1);
    lock.unlock();
    if (first.empty()) return true;
    HFB_TRY(const bool idle, first.front()->query());
    if (!idle) return false;
  }
}

std::vector<std::shared_ptr<Stream>> Context::busy_streams() {
  std::vector<std::shared_ptr<Stream>> busy;
  if (busy_.may_have_members() || busy_blocking_.may_have_members()) {
    const std::lock_guard lock(mutex_);
    busy = busy_.members(&Stream::busy_seat, is_busy_stream);
    std::ranges::move(busy_blocking_.members(&Stream::busy_seat, is_busy_stream), std::back_inserter(busy));
  }
  if (Stream* null = null_stream_.load(); null && is_busy_stream(*null)) busy.push_back(unowned(null));
  return busy;
}

bool Context::is_busy() {
  if (other_threads_were_killed() && !std::unique_lock(mutex_, std::try_to_lock)) return true;
  return !busy_streams().empty();
}

Status Context::synchronize() {
  HFB_CHECK(wait());
  return device_.failed_asserts().collect_all();
}

Status Context::wait() {
  Status outcome;
  for (const auto& stream : busy_streams()) {
    if (Status waited = stream->wait(); outcome) outcome = std::move(waited);
  }
  if (outcome) collect_finished();
  return outcome;
}

// The one that was abandoned last comes first, and one that is still busy goes to the back.
void Context::release_abandoned_streams() {
  constexpr std::size_t kMisses = 4;
  StreamSet::Streams still_busy;
  while (still_busy.size() < kMisses) {
    StreamSet::Streams taken;  // destroyed after the lock is released
    std::unique_lock lock(mutex_);
    if (abandoned_.empty()) break;
    taken.splice(taken.end(), abandoned_, abandoned_.begin());
    Stream& stream = *taken.front();
    lock.unlock();
    // On a lost device nothing is ever done, and so nothing is released.
    const Result<bool> idle = stream.is_idle();
    if (!idle || !*idle) {
      still_busy.splice(still_busy.end(), taken);
      continue;
    }
    lock.lock();
    busy_set(stream).strike_off(stream.busy_seat, taken);
    if (stream.is_blocking()) unseen_.strike_off(stream.unseen_seat, taken);
  }
  const std::lock_guard lock(mutex_);
  abandoned_.splice(abandoned_.end(), still_busy);
  may_have_abandoned_ = !abandoned_.empty();
}

void Context::collect_finished() {
  if (may_have_abandoned_) release_abandoned_streams();
  pending_frees.collect();
}

bool Context::add_peer(Device& peer) {
  const std::lock_guard lock(mutex_);
  has_had_peers_ = true;
  return peers_.insert(&peer).second;
}

bool Context::remove_peer(Device& peer) {
  const std::lock_guard lock(mutex_);
  return peers_.erase(&peer) > 0;
}

std::set<Device*> Context::peers() {
  if (!has_had_peers_) return {};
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
  current_pool = nullptr;
  heap_size = kDefaultHeapSize;
  stack_size = kDefaultStackSize;
  active = false;
}

}  // namespace hfb::hip
