#include "runtime/core/pending_frees.h"

#include <algorithm>

namespace hfb::hip {

void PendingFrees::add(const Stream& stream, std::shared_ptr<Event> event, std::shared_ptr<Memory> memory) {
  std::list<Lane> fresh(1, Lane{&stream, {Entry{std::move(event), std::move(memory)}}});
  const std::lock_guard lock(mutex_);
  const auto [lane, is_new] = by_stream_.try_emplace(&stream, fresh.begin());
  if (is_new) return lanes_.splice(lanes_.end(), fresh);
  lane->second->entries.push_back(std::move(fresh.front().entries.front()));
}

void PendingFrees::collect_until(std::size_t misses) {
  std::unique_lock lock(mutex_);
  for (misses = std::min(misses, lanes_.size()); misses > 0 && !lanes_.empty();) {
    Lane& lane = lanes_.front();
    Event& first = *lane.entries.front().after;
    lock.unlock();
    // On a lost device nothing ever passes, and so nothing is released.
    const Result<bool> passed = first.is_complete();
    lock.lock();
    if (!passed || !*passed) {
      lanes_.splice(lanes_.end(), lanes_, lanes_.begin());
      --misses;
      continue;
    }
    Entry due = std::move(lane.entries.front());
    lane.entries.pop_front();
    if (lane.entries.empty()) {
      by_stream_.erase(lane.stream);
      lanes_.pop_front();
    }
    lock.unlock();
    due = {};
    lock.lock();
  }
}

void PendingFrees::collect() {
  constexpr std::size_t kMisses = 4;
  if (const std::unique_lock freeing(freeing_mutex_, std::try_to_lock); freeing) collect_until(kMisses);
}

Status PendingFrees::finish() {
  std::vector<std::shared_ptr<Event>> events;
  {
    const std::lock_guard lock(mutex_);
    for (const Lane& lane : lanes_) {
      for (const Entry& entry : lane.entries) events.push_back(entry.after);
    }
  }
  for (const auto& event : events) HFB_CHECK(event->wait());
  const std::lock_guard freeing(freeing_mutex_);
  collect_until(SIZE_MAX);
  return {};
}

}  // namespace hfb::hip
