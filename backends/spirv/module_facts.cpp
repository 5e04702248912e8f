#include "backends/spirv/module_facts.h"

namespace hfb::spirv {

bool has_result_type(const Instruction& instruction) {
  return core_shape(instruction.op).value_or("").starts_with("tr");
}

ModuleFacts::ModuleFacts(const Module& module) : types(module), opencl_set(opencl_instruction_set(module)) {
  for (const Function& function : module.functions) {
    for (const Instructions* part : {&function.parameters, &function.body}) {
      for (const Instruction& instruction : *part) {
        if (has_result_type(instruction)) value_types[instruction.result()] = instruction.operands[0];
      }
    }
  }
  for (const Instruction& note : module.annotations) {
    if (note.op == spv::OpDecorate) decorations[note.operands[0]].push_back(note);
  }
}

std::vector<std::size_t> ModuleFacts::targets_of(const Instruction& branch) const {
  if (branch.op == spv::OpBranch) return {0};
  if (branch.op == spv::OpBranchConditional) return {1, 2};
  if (branch.op != spv::OpSwitch) return {};
  // After the default, each case is a literal as wide as the selector, and a label.
  const auto type = value_types.find(branch.operands[0]);
  const auto layout = type == value_types.end() ? std::nullopt : types.layout(type->second);
  const std::size_t stride = layout && layout->size > sizeof(Word) ? 3 : 2;
  std::vector<std::size_t> targets;
  for (std::size_t at = 1; at < branch.operands.size(); at += stride) targets.push_back(at);
  return targets;
}

}  // namespace hfb::spirv
