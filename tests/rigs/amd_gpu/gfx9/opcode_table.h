// The opcodes of one encoding.
#pragma once

#include <array>

#include "tests/rigs/amd_gpu/gfx9/wave.h"

namespace hfb::sim::gfx9 {

template <class Operation, u32 kSize>
class OpcodeTable {
 public:
  // The name is the assembler's, so that a line of disassembly can be searched for.
  void add(u32 opcode, const char* name, Operation operation) {
    Entry& entry = entries_.at(opcode);
    if (entry.name) fatal("%s and %s have the same opcode", entry.name, name);
    entry = {name, operation};
  }

  const Operation& operator[](u32 opcode) const {
    if (opcode >= kSize || !entries_[opcode].name) throw UnknownInstruction{};
    return entries_[opcode].operation;
  }

 private:
  struct Entry {
    const char* name = nullptr;
    Operation operation{};
  };

  std::array<Entry, kSize> entries_;
};

}  // namespace hfb::sim::gfx9
