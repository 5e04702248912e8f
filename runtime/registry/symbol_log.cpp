#include "runtime/registry/symbol_log.h"

namespace hfb {

void SymbolLog::grow() {
  constexpr std::size_t kFirstSize = 256;
  encoded_.resize(std::max(kFirstSize, 2 * encoded_.size()));
}

std::uint64_t SymbolLog::take_distance(const std::uint8_t*& in) {
  std::uint64_t bits = 0;
  for (unsigned shift = 0;; shift += 7) {
    bits |= std::uint64_t{*in & 0x7fU} << shift;
    if (*in++ < 0x80) return (bits >> 1) ^ (0 - (bits & 1));
  }
}

std::span<const SymbolLog::Entry> SymbolLog::entries() {
  if (!index_ || index_->covers != used_) {
    auto index = std::make_unique<Index>(Index{used_});
    std::uintptr_t symbol = 0;
    std::uintptr_t name = 0;
    for (const std::uint8_t* in = encoded_.data(); in != encoded_.data() + used_;) {
      symbol += take_distance(in);
      name += take_distance(in);
      index->entries.push_back({HostSymbol{symbol}, reinterpret_cast<const char*>(name)});
    }
    std::ranges::stable_sort(index->entries, {}, &Entry::symbol);
    index_ = std::move(index);
  }
  return index_->entries;
}

const char* SymbolLog::find(HostSymbol symbol) {
  if (symbol < lowest_ || symbol > highest_) return nullptr;
  const std::span<const Entry> all = entries();
  const auto found = std::ranges::lower_bound(all, symbol, {}, &Entry::symbol);
  return found->symbol == symbol ? found->name : nullptr;
}

}  // namespace hfb
