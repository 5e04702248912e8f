// Freeing things that queued work may still use, without waiting for that work.
//
// A module is destroyed inside `dlclose`, which holds the dynamic loader's lock. Queued work may need that lock, as a
// host function can, so waiting for it there might never end.
#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_set>
#include <vector>

namespace hfb {

// Safe from any thread.
class DeferredRelease {
 public:
  // Tells, without waiting, whether some work has finished.
  using Progress = std::function<bool()>;

  class Source {
   public:
    virtual ~Source() = default;

    // For all the work so far. It must not wait, and the result may outlive the source.
    virtual Progress mark_progress() = 0;
  };

  // Every queue is a source for as long as it exists.
  void add(Source& source);
  void remove(Source& source);

  // Keeps `resource` until the work that is queued now has finished, and collect() is called.
  void release_later(std::shared_ptr<const void> resource);

  // For memory that only the work of released modules can still use: it goes at once unless there is such work.
  void release_after_others(std::shared_ptr<const void> resource);

  void collect();

 private:
  struct Entry {
    std::shared_ptr<const void> resource;
    std::vector<Progress> awaited;
  };

  std::mutex mutex_;
  std::unordered_set<Source*> sources_;
  std::list<Entry> entries_;  // oldest first, which is also the order in which they become free
};

}  // namespace hfb
