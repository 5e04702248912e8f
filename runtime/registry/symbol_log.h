// The names of one fat binary's kernels or variables, by their host addresses.
//
// A large library registers 100,000 of them before `main` and uses a handful, so adding is all that has to be cheap,
// and its cost is in the stores and in the page faults on fresh memory. Compilers lay out both the symbols and their
// names nearly in the order that they register them, so an entry is kept as its distance from the one before:
//
//   the usual entry   the symbol is the next word; 12 bits say how far on the name is, and 4 more count the following
//                     entries that are as far apart, as the instances of a template often are
//   any other         two zero bytes, then both distances as variable-length numbers
//
// An index is built only when a lookup falls within the log's range.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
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

  SymbolLog() = default;
  SymbolLog(const SymbolLog&) = delete;
  SymbolLog& operator=(const SymbolLog&) = delete;

  void add(HostSymbol symbol, const char* name);

  // The same for the usual entry, with no call and no allocation. False means that nothing was done.
  [[gnu::always_inline]] bool try_add(HostSymbol symbol, const char* name) {
    const std::uintptr_t distance = address_of(name) - address_of(last_.name);
    if (symbol != next_word(last_.symbol) || distance == 0 || distance > kStepMask) return false;
    if (distance == (last_run_ & kStepMask) && last_run_ < kFullRun) {
      last_run_ += kOneMore;
    } else if (capacity_ - used_ >= sizeof last_run_) {
      last_run_ = static_cast<Run>(distance);
      used_ += sizeof last_run_;
    } else {
      return false;
    }
    last_ = {symbol, name};
    std::memcpy(&encoded_[used_ - sizeof last_run_], &last_run_, sizeof last_run_);
    return true;
  }

  // Null if the symbol is not here. A symbol that was added twice keeps its first name.
  const char* find(HostSymbol symbol);

  // No symbol lies outside these two.
  HostSymbol lowest() const { return lowest_; }
  HostSymbol highest() const { return std::max(highest_, last_.symbol); }

  // By symbol. Valid until the next add().
  std::span<const Entry> entries();

 private:
  using Run = std::uint16_t;
  static constexpr Run kOneMore = 1 << 12, kStepMask = kOneMore - 1, kFullRun = UINT16_MAX - kStepMask;

  static HostSymbol next_word(HostSymbol symbol) {
    return HostSymbol{static_cast<std::uintptr_t>(symbol) + sizeof(void*)};
  }
  void grow();

  std::unique_ptr<std::uint8_t[]> encoded_;
  std::uint32_t used_ = 0, capacity_ = 0;
  Entry last_{};
  Run last_run_ = 0;  // a copy of the last two bytes, if they are a usual entry
  HostSymbol lowest_{UINTPTR_MAX};
  HostSymbol highest_{0};  // of the entries before last_'s run of usual ones

  struct Index {
    std::pair<std::uint32_t, Run> covers;  // used_ and last_run_, when it was made
    std::vector<Entry> entries;
  };
  std::unique_ptr<Index> index_;
};

}  // namespace hfb
