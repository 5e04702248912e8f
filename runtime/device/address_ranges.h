// The memory that a backend has handed out, which tells it from ordinary host memory.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <variant>
#include <vector>

#include "runtime/base/address_map.h"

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

  [[nodiscard]] Listing add(Bytes bytes, Note note = {}) {
    Listing listing(new Range{bytes, std::move(note)}, {this});
    const std::lock_guard lock(mutex_);
    ranges_.insert(bytes, listing.get());
    has_been_used_ = true;
    return listing;
  }

  // Null if it overlaps another.
  [[nodiscard]] Listing add_if_vacant(Bytes bytes, Note note = {}) {
    Listing listing(new Range{bytes, std::move(note)}, {this});  // destroyed after the lock is released
    const std::lock_guard lock(mutex_);
    if (!ranges_.overlapping(bytes).empty()) return {};
    ranges_.insert(bytes, listing.get());
    has_been_used_ = true;
    return listing;
  }

  std::optional<Range> find(const void* address) const {
    const std::shared_lock lock(mutex_);
    const auto* found = ranges_.find(address);
    return found ? std::optional(*found->value) : std::nullopt;
  }

  // In the order of their addresses. `bytes` is not empty.
  std::vector<Range> overlapping(Bytes bytes) const {
    std::vector<Range> found;
    if (!has_been_used_) return found;
    const std::shared_lock lock(mutex_);
    for (const auto& entry : ranges_.overlapping(bytes)) found.push_back(*entry.value);
    return found;
  }

 private:
  void remove(const Range& range) {
    const std::lock_guard lock(mutex_);
    const auto* found = ranges_.find(range.bytes.data());
    if (found && found->value == &range) ranges_.erase(*found);  // unless it has been displaced
  }

  std::atomic<bool> has_been_used_ = false;
  mutable std::shared_mutex mutex_;
  AddressMap<const Range*> ranges_;
};

}  // namespace hfb
