#include "backends/common/deferred_release.h"

namespace hfb {

void DeferredRelease::add(Source& source) {
  const std::lock_guard lock(mutex_);
  sources_.insert(&source);
}

void DeferredRelease::remove(Source& source) {
  const std::lock_guard lock(mutex_);
  sources_.erase(&source);
}

void DeferredRelease::release_later(std::shared_ptr<const void> resource) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_.emplace_back(Entry{std::move(resource)});
  for (Source* source : sources_) entry.awaited.push_back(source->mark_progress());
}

void DeferredRelease::release_after_others(std::shared_ptr<const void> resource) {
  const std::lock_guard lock(mutex_);
  if (!entries_.empty()) entries_.push_back({std::move(resource)});
}

void DeferredRelease::collect() {
  std::list<Entry> finished;  // destroyed after the lock is released
  const std::lock_guard lock(mutex_);
  // Work that has finished is asked about only once.
  while (!entries_.empty()) {
    std::vector<Progress>& awaited = entries_.front().awaited;
    while (!awaited.empty() && awaited.back()()) awaited.pop_back();
    if (!awaited.empty()) return;
    finished.splice(finished.end(), entries_, entries_.begin());
  }
}

}  // namespace hfb
