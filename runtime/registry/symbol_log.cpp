#include "runtime/registry/symbol_log.h"

#include <algorithm>

namespace hfb {
namespace {

constexpr std::uint32_t kMaxEntrySize = 22;

// The sign goes to the lowest bit, and then come seven bits to a byte, with the top bit set on all but the last.
void put_distance(std::uint8_t*& out, std::uint64_t distance) {
  std::uint64_t bits = (distance << 1) ^ (0 - (distance >> 63));
  for (; bits >= 0x80; bits >>= 7) *out++ = static_cast<std::uint8_t>(bits | 0x80);
  *out++ = static_cast<std::uint8_t>(bits);
}

std::uint64_t take_distance(const std::uint8_t*& in) {
  std::uint64_t bits = 0;
  for (unsigned shift = 0;; shift += 7) {
    bits |= std::uint64_t{*in & 0x7fU} << shift;
    if (*in++ < 0x80) return (bits >> 1) ^ (0 - (bits & 1));
  }
}

}  // namespace

void SymbolLog::grow() {
  constexpr std::uint32_t kFirstSize = 40;
  constexpr std::uint32_t kFactor = 4;
  if (used_ > UINT32_MAX / kFactor) throw std::bad_alloc();
  const std::uint32_t size = std::max(kFirstSize, kFactor * used_);
  auto larger = std::make_unique_for_overwrite<std::uint8_t[]>(size);
  std::copy_n(encoded_.get(), used_, larger.get());
  encoded_ = std::move(larger);
  capacity_ = size;
}

void SymbolLog::add(HostSymbol symbol, const char* name) {
  if (capacity_ - used_ < kMaxEntrySize) grow();
  lowest_ = std::min(lowest_, symbol);
  if (try_add(symbol, name)) return;
  std::uint8_t* out = std::fill_n(&encoded_[used_], sizeof(Run), 0);
  put_distance(out, static_cast<std::uintptr_t>(symbol) - static_cast<std::uintptr_t>(last_.symbol));
  put_distance(out, address_of(name) - address_of(last_.name));
  used_ = static_cast<std::uint32_t>(out - encoded_.get());
  highest_ = std::max(highest_, last_.symbol);
  last_ = {symbol, name};
  last_run_ = 0;
}

std::span<const SymbolLog::Entry> SymbolLog::entries() {
  if (!index_ || index_->covers != std::pair(used_, last_run_)) {
    auto index = std::make_unique<Index>(Index{{used_, last_run_}});
    std::uintptr_t symbol = 0;
    std::uintptr_t name = 0;
    for (const std::uint8_t* in = encoded_.get(); in != encoded_.get() + used_;) {
      Run run = 0;
      std::memcpy(&run, in, sizeof run);
      in += sizeof run;
      for (int more = run / kOneMore; more >= 0; --more) {
        symbol += run ? sizeof(void*) : take_distance(in);
        name += run ? run & kStepMask : take_distance(in);
        index->entries.push_back({HostSymbol{symbol}, reinterpret_cast<const char*>(name)});
      }
    }
    std::ranges::stable_sort(index->entries, {}, &Entry::symbol);
    index_ = std::move(index);
  }
  return index_->entries;
}

const char* SymbolLog::find(HostSymbol symbol) {
  if (symbol < lowest() || symbol > highest()) return nullptr;
  const std::span<const Entry> all = entries();
  const auto found = std::ranges::lower_bound(all, symbol, {}, &Entry::symbol);
  return found != all.end() && found->symbol == symbol ? found->name : nullptr;
}

}  // namespace hfb
