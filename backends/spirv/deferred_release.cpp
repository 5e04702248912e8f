#include "backends/spirv/deferred_release.h"

#include <algorithm>

namespace hfb::spirv {

void DeferredRelease::add(Source& source) {
  const std::lock_guard lock(mutex_);
  sources_.push_back(&source);
}

void DeferredRelease::remove(Source& source) {
  const std::lock_guard lock(mutex_);
  std::erase(sources_, &source);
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
  const auto is_finished = [](const Entry& entry) {
    return std::ranges::all_of(entry.awaited, [](const Progress& has_finished) { return has_finished(); });
  };
  finished.splice(finished.end(), entries_, entries_.begin(), std::ranges::find_if_not(entries_, is_finished));
}

}  // namespace hfb::spirv
