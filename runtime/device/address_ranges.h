// The memory that a backend has handed out, which tells it from ordinary host memory.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <variant>

#include "runtime/base/bytes.h"

namespace hfb {

// `Note` is what the backend remembers about each range. Safe from any thread.
template <class Note = std::monostate>
class AddressRanges {
 public:
  struct Range {
    Bytes bytes;
    Note note;
  };

  struct Remover {
    AddressRanges* ranges;
    void operator()(const Range* range) const { ranges->remove(*std::unique_ptr<const Range>(range)); }
  };

  // A range is listed for as long as this lives, which must not be longer than the list.
  using Listing = std::unique_ptr<const Range, Remover>;

  // A program can free memory that it forgot to unregister, so whatever starts inside the new range is dropped.
  [[nodiscard]] Listing add(Bytes bytes, Note note = {}) {
    Listing listing(new Range{bytes, note}, {this});
    const std::uintptr_t start = address_of(bytes.data());
    const std::lock_guard lock(mutex_);
    ranges_.erase(ranges_.lower_bound(start), ranges_.lower_bound(start + bytes.size()));
    ranges_[start] = listing.get();
    return listing;
  }

  std::optional<Range> find(const void* address) const {
    const std::shared_lock lock(mutex_);
    const auto after = ranges_.upper_bound(address_of(address));
    if (after == ranges_.begin()) return std::nullopt;
    const Range& range = *std::prev(after)->second;
    return contains(range.bytes, address) ? std::optional(range) : std::nullopt;
  }

 private:
  void remove(const Range& range) {
    const std::lock_guard lock(mutex_);
    const auto found = ranges_.find(address_of(range.bytes.data()));
    if (found != ranges_.end() && found->second == &range) ranges_.erase(found);
  }

  mutable std::shared_mutex mutex_;
  std::map<std::uintptr_t, const Range*> ranges_;
};

}  // namespace hfb
