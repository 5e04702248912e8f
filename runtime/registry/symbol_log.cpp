#include "runtime/registry/symbol_log.h"

namespace hfb {

template <class Width>
const char* SymbolLog::search(std::vector<Entry<Width>>& entries, Distance symbol) {
  const auto key = [](const Entry<Width>& entry) -> Distance { return entry.symbol; };
  // Stable, so that the first name that a symbol was given is the one that it keeps.
  if (!sorted_) std::ranges::stable_sort(entries, {}, key);
  const auto found = std::ranges::lower_bound(entries, symbol, {}, key);
  return found != entries.end() && found->symbol == symbol ? reinterpret_cast<const char*>(at(found->name)) : nullptr;
}

const char* SymbolLog::find(HostSymbol symbol) {
  const Distance distance = distance_to(static_cast<std::uintptr_t>(symbol));
  if (distance < lowest_ || distance > highest_) return nullptr;
  const char* near = search(near_, distance);
  const char* far = search(far_, distance);
  sorted_ = true;
  return near ? near : far;
}

}  // namespace hfb
