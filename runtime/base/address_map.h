// Ranges of this process's addresses, each with a value.
#pragma once

#include <map>
#include <ranges>

#include "runtime/base/bytes.h"

namespace hfb {

// No two overlap. Addresses get used again without our hearing of it, as when a program frees memory that it forgot to
// unregister, so a new range displaces all that it overlaps. Not safe for use by two threads at once.
template <class Value>
class AddressMap {
 public:
  struct Entry {
    Bytes range;
    Value value;
  };

  // Returns the displaced values, so that they can be destroyed outside a lock. An empty range is not kept.
  std::vector<Value> insert(Bytes range, Value value) {
    std::vector<Value> displaced;
    if (range.empty()) return displaced;
    auto [next, end] = span_of(range);
    while (next != end) displaced.push_back(std::move(entries_.extract(next++).mapped().value));
    entries_.emplace_hint(end, address_of(range.data()), Entry{range, std::move(value)});
    return displaced;
  }

  // The one that holds `address`, or null.
  const Entry* find(const void* address) const {
    const auto after = entries_.upper_bound(address_of(address));
    if (after == entries_.begin()) return nullptr;
    const Entry& entry = std::prev(after)->second;
    return contains(entry.range, address) ? &entry : nullptr;
  }

  // Both are in the order of addresses. `range` is not empty.
  auto overlapping(Bytes range) const { return std::views::values(span_of(range)); }
  auto entries() const { return std::views::values(entries_); }

  void erase(const Entry& entry) { entries_.erase(address_of(entry.range.data())); }
  Value take(const Entry& entry) { return std::move(entries_.extract(address_of(entry.range.data())).mapped().value); }
  void erase_if(auto matches) {
    std::erase_if(entries_, [&](const auto& node) { return matches(node.second.value); });
  }

  std::size_t size() const { return entries_.size(); }

 private:
  auto span_of(Bytes range) const {
    const auto end = entries_.upper_bound(address_of(&range.back()));
    auto first = end;
    while (first != entries_.begin() && address_of(&std::prev(first)->second.range.back()) >= address_of(range.data()))
      --first;
    return std::ranges::subrange(first, end);
  }

  std::map<std::uintptr_t, Entry> entries_;
};

}  // namespace hfb
