// The opcodes of one encoding, on each chip.
#pragma once

#include <algorithm>
#include <array>

#include "tests/rigs/amd_gpu/gfx9/wave.h"

namespace hfb::sim::gfx9 {

template <class Operation, u32 kSize>
class OpcodeTable {
 public:
  // The name is the assembler's, so that a line of disassembly can be searched for.
  void add(u32 opcode, const char* name, Operation operation, Chips chips = {}) {
    for (u32 chip = 0; chip < kChipCount; ++chip) {
      if (!chips.contain(static_cast<Chip>(chip))) continue;
      Entry& entry = entries_[chip].at(opcode);
      if (entry.name) fatal("%s and %s have the same opcode", entry.name, name);
      entry = {name, operation};
    }
  }

  const Operation& find(Chip chip, u32 opcode) const {
    if (opcode >= kSize) throw UnknownInstruction{};
    if (const Entry& entry = entries_[static_cast<u32>(chip)][opcode]; entry.name) return entry.operation;
    const bool others_have_it = std::ranges::any_of(entries_, [&](const auto& other) { return other[opcode].name; });
    throw others_have_it ? kNotOnThisChip : UnknownInstruction{};
  }

 private:
  struct Entry {
    const char* name = nullptr;
    Operation operation{};
  };

  std::array<std::array<Entry, kSize>, kChipCount> entries_;
};

}  // namespace hfb::sim::gfx9
