#include "backends/spirv/module_facts.h"

#include <algorithm>

namespace hfb::spirv {

bool has_result_type(const Instruction& instruction) {
  return core_shape(instruction.op).value_or("").starts_with("tr");
}

bool derives_pointer(spv::Op op) {
  return (op >= spv::OpAccessChain && op <= spv::OpPtrAccessChain) || op == spv::OpInBoundsPtrAccessChain ||
         op == spv::OpPtrCastToGeneric || op == spv::OpBitcast;
}

const Instruction* wrapped_call(const Function& function) {
  const Instructions& body = function.body;
  const auto has_one = [&](spv::Op op) { return std::ranges::count(body, op, &Instruction::op) == 1; };
  if (body.size() < 3 || !has_one(spv::OpLabel) || !has_one(spv::OpFunctionCall)) return nullptr;
  const Instruction& call = body[body.size() - 2];
  return call.op == spv::OpFunctionCall ? &call : nullptr;
}

bool is_block_barrier(const Instruction& instruction, const Types& types) {
  return instruction.op == spv::OpControlBarrier && types.integer(instruction.operands[0]) != Word{spv::ScopeSubgroup};
}

bool is_subgroup_builtin(Word builtin) {
  return builtin >= spv::BuiltInSubgroupSize && builtin <= spv::BuiltInSubgroupLocalInvocationId;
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
  for (const Instruction& global : module.globals) {
    if (global.op == spv::OpConstantTrue) truths.insert(global.result());
  }
}

std::span<const Instruction> ModuleFacts::decorations_of(Id id) const {
  const auto found = decorations.find(id);
  return found == decorations.end() ? std::span<const Instruction>() : found->second;
}

std::optional<Layout> ModuleFacts::pointee_layout(Id pointer_type) const {
  const std::optional<Pointer> pointer = types.pointer(pointer_type);
  return pointer ? types.layout(pointer->pointee) : std::nullopt;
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
