// The names of one fat binary's kernels or variables, by their host addresses.
//
// A large library registers 100,000 of them before `main` and uses a handful, so adding is all that has to be cheap,
// and its cost is in the stores and in the page faults on fresh memory. Compilers lay out both the symbols and their
// names nearly in the order that they register them, so an entry is kept as its distance from the one before:
//
//   the usual entry   the symbol is the next word; two bytes say how far on the name is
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
    std::uint8_t* const out = next_;
    const std::uintptr_t distance = address_of(name) - address_of(last_.name);
    const auto step = static_cast<Step>(distance);
    if (symbol != next_word(last_.symbol) || step != distance || step == 0 || end_ - out < kStepSize) return false;
    last_ = {symbol, name};
    next_ = out + kStepSize;
    std::memcpy(out, &step, sizeof step);
    return true;
  }

  // Null if the symbol is not here. A symbol that was added twice keeps its first name.
  const char* find(HostSymbol symbol);

  // By symbol. Valid until the next add().
  std::span<const Entry> entries();

 private:
  using Step = std::uint16_t;
  static constexpr std::ptrdiff_t kStepSize = sizeof(Step);

  static HostSymbol next_word(HostSymbol symbol) {
    return HostSymbol{static_cast<std::uintptr_t>(symbol) + sizeof(void*)};
  }
  std::size_t used() const { return static_cast<std::size_t>(next_ - encoded_.get()); }
  void grow();

  std::unique_ptr<std::uint8_t[]> encoded_;
  std::uint8_t* next_ = nullptr;
  std::uint8_t* end_ = nullptr;
  Entry last_{};
  HostSymbol lowest_{UINTPTR_MAX};
  HostSymbol highest_{0};  // of the entries before last_'s run of usual ones

  struct Index {
    std::size_t covers;  // this much of encoded_
    std::vector<Entry> entries;
  };
  std::unique_ptr<Index> index_;
};

}  // namespace hfb
