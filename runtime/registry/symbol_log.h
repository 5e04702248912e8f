// The names of one fat binary's kernels or variables, by their host addresses.
//
// A large library registers 100,000 of them before `main` and uses a handful, so adding is all that has to be cheap,
// and most of its cost is the page faults on fresh memory. Compilers lay out both the symbols and their names nearly in
// the order that they register them. An entry is therefore its two distances from the one before, as variable-length
// numbers: two or three bytes in place of sixteen. An index is built only when a lookup falls within the log's range.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "runtime/base/bytes.h"

namespace hfb {

// The address in host memory by which a program names a kernel or a device variable. It is never dereferenced.
enum class HostSymbol : std::uintptr_t {};
inline HostSymbol host_symbol(const void* address) { return HostSymbol{address_of(address)}; }

// It borrows the names. Not safe for use by two threads at once.
class SymbolLog {
 public:
  struct Entry {
    HostSymbol symbol;
    const char* name;
  };

  void add(HostSymbol symbol, const char* name) {
    if (!has_room()) grow();
    add_in_room(symbol, name);
  }

  // The two halves of add(), for a caller that must make no further call.
  bool has_room() const { return encoded_.size() - used_ >= kMaxEntrySize; }
  [[gnu::always_inline]] void add_in_room(HostSymbol symbol, const char* name) {
    const Entry previous = std::exchange(last_, {symbol, name});
    lowest_ = std::min(lowest_, symbol);
    highest_ = std::max(highest_, symbol);
    std::uint8_t* const start = encoded_.data();
    std::uint8_t* out = start + used_;
    out = put_distance(out, static_cast<std::uintptr_t>(symbol) - static_cast<std::uintptr_t>(previous.symbol));
    out = put_distance(out, address_of(name) - address_of(previous.name));
    used_ = static_cast<std::size_t>(out - start);
  }

  // Null if the symbol is not here. A symbol that was added twice keeps its first name.
  const char* find(HostSymbol symbol);

  // By symbol. Valid until the next add().
  std::span<const Entry> entries();

 private:
  static constexpr std::size_t kMaxEntrySize = 20;

  // The sign goes to the lowest bit, and then come seven bits to a byte, with the top bit set on all but the last.
  static std::uint8_t* put_distance(std::uint8_t* out, std::uint64_t distance) {
    std::uint64_t bits = (distance << 1) ^ (0 - (distance >> 63));
    for (; bits >= 0x80; bits >>= 7) *out++ = static_cast<std::uint8_t>(bits | 0x80);
    *out = static_cast<std::uint8_t>(bits);
    return out + 1;
  }
  static std::uint64_t take_distance(const std::uint8_t*& in);

  void grow();

  std::vector<std::uint8_t> encoded_;
  std::size_t used_ = 0;  // of encoded_
  Entry last_{};
  HostSymbol lowest_{UINTPTR_MAX};
  HostSymbol highest_{0};

  struct Index {
    std::size_t covers;  // this much of encoded_
    std::vector<Entry> entries;
  };
  std::unique_ptr<Index> index_;
};

}  // namespace hfb
