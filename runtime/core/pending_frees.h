// Memory that the program has freed, and that queued work may still use.
#pragma once

#include <deque>
#include <list>
#include <mutex>
#include <unordered_map>

#include "runtime/device/device.h"

namespace hfb::hip {

class Stream;

// Safe from any thread.
class PendingFrees {
 public:
  // Keeps the memory until `event`, a point in `stream`, has passed. It calls no driver.
  void add(const Stream& stream, std::shared_ptr<Event> event, std::shared_ptr<Memory> memory);

  // Frees some of what is due. It does not wait, and costs no more than what it frees and a constant.
  void collect();

  // Waits for all that is kept. On return its memory is the driver's again, whichever thread gave it back.
  Status finish();

 private:
  struct Entry {
    std::shared_ptr<Event> after;
    std::shared_ptr<Memory> memory;
  };

  // A stream's events pass in order, so only the first of its entries need be asked.
  struct Lane {
    const Stream* stream;  // never followed
    std::deque<Entry> entries;
  };

  // Needs freeing_mutex_ held. Takes the lanes in turn, until it has met this many that must go on waiting.
  void collect_until(std::size_t misses);

  std::mutex freeing_mutex_;  // taken first, and held across calls to the driver
  std::mutex mutex_;
  std::list<Lane> lanes_;
  std::unordered_map<const Stream*, std::list<Lane>::iterator> by_stream_;
};

}  // namespace hfb::hip
