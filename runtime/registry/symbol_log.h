// The names of one fat binary's kernels or variables, by their host addresses.
//
// A large library registers 100,000 of them before `main` and uses a handful, so adding is all that has to be cheap,
// and its cost is the page faults on fresh memory. Both addresses nearly always lie within 2 GiB of the wrapper, so an
// entry is two 32-bit distances from it. Sorting waits until a lookup falls within this log's range.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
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
  explicit SymbolLog(const void* origin) : origin_(address_of(origin)) {}

  void add(HostSymbol symbol, const char* name) {
    const Distance to_symbol = distance_to(static_cast<std::uintptr_t>(symbol));
    const Distance to_name = distance_to(address_of(name));
    if (std::in_range<Near>(to_symbol) && std::in_range<Near>(to_name)) {
      if (near_.empty()) near_.reserve(kFirstCapacity);
      near_.push_back({static_cast<Near>(to_symbol), static_cast<Near>(to_name)});
    } else {
      far_.push_back({to_symbol, to_name});
    }
    lowest_ = std::min(lowest_, to_symbol);
    highest_ = std::max(highest_, to_symbol);
    sorted_ = false;
  }

  // Null if the symbol is not here.
  const char* find(HostSymbol symbol);

  std::size_t size() const { return near_.size() + far_.size(); }

  void for_each_symbol(auto visit) const {
    for (const auto& entry : near_) visit(HostSymbol{at(entry.symbol)});
    for (const auto& entry : far_) visit(HostSymbol{at(entry.symbol)});
  }

 private:
  using Near = std::int32_t;
  using Distance = std::intptr_t;
  template <class Width>
  struct Entry {
    Width symbol;
    Width name;
  };
  static constexpr std::size_t kFirstCapacity = 16;

  Distance distance_to(std::uintptr_t address) const { return static_cast<Distance>(address - origin_); }
  std::uintptr_t at(Distance distance) const { return origin_ + static_cast<std::uintptr_t>(distance); }

  template <class Width>
  const char* search(std::vector<Entry<Width>>& entries, Distance symbol);

  std::uintptr_t origin_;
  Distance lowest_ = std::numeric_limits<Distance>::max();
  Distance highest_ = std::numeric_limits<Distance>::min();
  bool sorted_ = true;
  std::vector<Entry<Near>> near_;
  std::vector<Entry<Distance>> far_;
};

}  // namespace hfb
