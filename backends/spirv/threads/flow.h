// The control flow of a function, in the order in which a warp would go through it.
#pragma once

#include "backends/spirv/module_facts.h"

namespace hfb::spirv {

inline constexpr std::size_t kNoLoop = SIZE_MAX;

// Blocks refer to each other by their position, and a loop goes by that of its first block, the header.
struct Block {
  Id label = 0;
  std::span<const Instruction> code;  // after the label, up to and with the terminator
  std::vector<std::size_t> successors;
  std::vector<std::size_t> predecessors;
  std::size_t loop = kNoLoop;  // the innermost that it is in

  // For a header only.
  std::size_t outer_loop = kNoLoop;
  std::size_t loop_end = 0;  // the position after the loop's last block
  bool is_tangled = false;   // the loop can also be entered elsewhere

  bool is_header() const { return loop_end != 0; }
};

// The blocks that can be reached. Those of a loop lie together, and unless one is tangled, only a branch to a header
// leads backwards. They borrow the function, which must have a body.
Result<std::vector<Block>> order_blocks(const Function& function, const ModuleFacts& facts);

// The terminator, or the plain branch that it amounts to if its condition is the constant true.
Instruction effective_terminator(const Block& block, const ModuleFacts& facts);

// What can be reached from `root`, each after all that it leads to, but for cycles.
std::vector<Id> in_postorder(Id root, const Edges& edges);

}  // namespace hfb::spirv
