// Writes a new function body.
#pragma once

#include "backends/spirv/editor.h"

namespace hfb::spirv {

// A variable of the function, with the type of its value.
struct Local {
  Id pointer = 0;
  Id type = 0;
};

// It starts in the first block, and borrows the editor.
class CodeWriter {
 public:
  explicit CodeWriter(Editor& editor) : editor_(editor), variables_{{spv::OpLabel, {editor.new_id()}}} {}

  Editor& editor() const { return editor_; }

  void add(Instruction instruction) { code_.push_back(std::move(instruction)); }

  // For a variable, or a value that depends on globals alone. Either can then be used anywhere.
  void add_at_top(Instruction instruction) {
    (instruction.op == spv::OpVariable ? variables_ : prologue_).push_back(std::move(instruction));
  }

  Id value(spv::Op op, Id type, Words inputs) {
    const Id id = editor_.new_id();
    inputs.insert(inputs.begin(), {type, id});
    add({op, std::move(inputs)});
    return id;
  }

  Local local(Id type) {
    const Local variable{editor_.new_id(), type};
    constexpr auto kStorage = spv::StorageClassFunction;
    add_at_top({spv::OpVariable, {editor_.pointer_type(kStorage, type), variable.pointer, kStorage}});
    return variable;
  }

  Id load(Local variable) { return value(spv::OpLoad, variable.type, {variable.pointer}); }
  void store(Local variable, Id value) { add({spv::OpStore, {variable.pointer, value}}); }
  void branch(Id label) { add({spv::OpBranch, {label}}); }
  void start_block(Id label) { add({spv::OpLabel, {label}}); }

  // For an instruction that must be completed later.
  std::size_t position() const { return code_.size(); }
  Instruction& at(std::size_t position) { return code_[position]; }

  Instructions finish() && {
    std::ranges::move(prologue_, std::back_inserter(variables_));
    std::ranges::move(code_, std::back_inserter(variables_));
    return std::move(variables_);
  }

 private:
  Editor& editor_;
  Instructions variables_;
  Instructions prologue_;
  Instructions code_;
};

}  // namespace hfb::spirv
