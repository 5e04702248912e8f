// What is looked up in a module, gathered once for all its kernels.
#pragma once

#include "backends/spirv/editor.h"
#include "runtime/format/spirv_types.h"

namespace hfb::spirv {

bool has_result_type(const Instruction& instruction);

struct ModuleFacts {
  explicit ModuleFacts(const Module& module);

  // The operands of a branch that are labels. None for any other instruction.
  std::vector<std::size_t> targets_of(const Instruction& branch) const;

  Types types;
  Id opencl_set;
  std::unordered_map<Id, Id> value_types;  // of the values that functions define
  std::unordered_map<Id, Instructions> decorations;
};

}  // namespace hfb::spirv
