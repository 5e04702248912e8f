// What a stream can wait for a word to be. The HSA backend's kernels include this too.
#pragma once

#include <cstdint>

namespace hfb {

// Of the word's bits under a mask, and a value. The last is whether any of those bits is clear in both.
enum class WordRelation : std::uint32_t { at_least, equal, share_a_bit, share_a_gap };

constexpr bool holds(WordRelation relation, std::uint64_t word, std::uint64_t value, std::uint64_t mask) {
  switch (relation) {
    case WordRelation::at_least: return (word & mask) >= value;
    case WordRelation::equal: return (word & mask) == value;
    case WordRelation::share_a_bit: return (word & mask & value) != 0;
    case WordRelation::share_a_gap: break;
  }
  return (~(word | value) & mask) != 0;
}

}  // namespace hfb
