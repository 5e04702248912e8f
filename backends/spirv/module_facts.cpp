#include "backends/spirv/module_facts.h"
#include <algorithm>
#include <limits>

namespace hfb::spirv {
namespace {

// The types that are or contain a double, and the constants of those types.
std::unordered_set<Id> find_double_globals(const Module& module) {
  std::unordered_set<Id> ids;
  const auto is_double = [&](Id id) { return ids.contains(id); };
  for (const Instruction& global : module.globals) {
    const Words& words = global.operands;
    bool found = false;
    switch (global.op) {
      case spv::OpTypeFloat: found = words[1] == 64; break;
      case spv::OpTypeVector:
      case spv::OpTypeArray: found = is_double(words[1]); break;
      case spv::OpTypeStruct: found = std::any_of(words.begin() + 1, words.end(), is_double); break;
      default: found = !ids.empty() && has_result_type(global) && is_double(words[0]);
    }
    if (found) ids.insert(global.result());
  }
  return ids;
}

// Whether it yields a pointer that is not just another pointer, moved or cast. `addresses` are the integers that
// pointers were cast to, which is how clang takes a kernel's parameter to the generic address space.
bool conjures_pointer(const Instruction& instruction, const ModuleFacts& facts,
                      const std::unordered_set<Id>& addresses) {
  if (!has_result_type(instruction) || !facts.types.pointer(instruction.operands[0])) return false;
  switch (instruction.op) {
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
    case spv::OpPtrAccessChain:
    case spv::OpInBoundsPtrAccessChain:
    case spv::OpPtrCastToGeneric:
    case spv::OpGenericCastToPtr:
    case spv::OpPhi:
    case spv::OpSelect:
    case spv::OpVariable:
    case spv::OpFunctionCall: return false;
    case spv::OpConvertUToPtr: return !addresses.contains(instruction.operands[2]);
    case spv::OpBitcast: {
      const auto type = facts.value_types.find(instruction.operands[2]);
      return type != facts.value_types.end() && !facts.types.pointer(type->second);
    }
    default: return true;
  }
}

Edges find_possible_callers(const Module& module) {
  constexpr Id kAnyPointer = 0;  // stands for every function whose address is taken
  Edges callers = find_callers(module);
  for (const Instruction& global : module.globals) {
    if (global.op == spv::OpConstantFunctionPointerINTEL) callers[global.operands[2]].push_back(kAnyPointer);
  }
  for (const Function& function : module.functions) {
    for (const Instruction& instruction : function.body) {
      if (instruction.op == spv::OpFunctionPointerCallINTEL) callers[kAnyPointer].push_back(function.id());
    }
  }
  return callers;
}

// From each shared variable to the constants that are made from it, from those to the functions that name them, and on
// to their callers.
Edges find_shared_users(Module& module) {
  Edges users = find_possible_callers(module);
  std::unordered_set<Id> shared;
  for (const Instruction& global : module.globals) {
    if (is_shared_variable(global)) shared.insert(global.result());
    if (global.op != spv::OpSpecConstantOp || global.operands.size() < 3) continue;
    // After the opcode come the operands of a cast or an access chain, which are all ids.
    for (const Id input : std::span(global.operands).subspan(3)) {
      if (!shared.contains(input)) continue;
      users[input].push_back(global.result());
      shared.insert(global.result());
    }
  }
  const Id opencl_set = opencl_instruction_set(module);
  for (Function& function : module.functions) {
    for (Instruction& instruction : function.body) {
      visit_inputs(instruction, opencl_set, [&](Id input) {
        if (shared.contains(input)) users[input].push_back(function.id());
      });
    }
  }
  return users;
}

}  // namespace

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

bool is_shared_variable(const Instruction& global) {
  return global.op == spv::OpVariable && global.operands[2] == spv::StorageClassWorkgroup;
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

FunctionTraits::FunctionTraits(Module& module) {
  const ModuleFacts facts(module);
  const std::unordered_set<Id> doubles = find_double_globals(module);
  std::unordered_set<Id> addresses;
  for (Function& function : module.functions) {
    const auto note_double = [&](Id id) {
      if (doubles.contains(id)) use_doubles.insert(function.id());
    };
    for (const Instruction& parameter : function.parameters) note_double(parameter.operands[0]);
    for (Instruction& instruction : function.body) {
      if (instruction.op == spv::OpConvertPtrToU) addresses.insert(instruction.result());
      if (conjures_pointer(instruction, facts, addresses)) follow_pointers.insert(function.id());
      if (doubles.empty()) continue;
      if (has_result_type(instruction)) note_double(instruction.operands[0]);
      visit_inputs(instruction, facts.opencl_set, note_double);
    }
  }
  const Edges callers = find_possible_callers(module);
  spread(use_doubles, callers);
  spread(follow_pointers, callers);
}

std::map<std::string, std::uint32_t, std::less<>> count_static_shared(Module& module) {
  if (std::ranges::none_of(module.globals, is_shared_variable)) return {};
  constexpr std::uint64_t kMost = std::numeric_limits<std::uint32_t>::max();
  const Types types(module);
  const Edges users = find_shared_users(module);
  std::unordered_map<Id, std::uint64_t> totals;
  for (const Instruction& global : module.globals) {
    if (!is_shared_variable(global)) continue;
    const std::optional<Pointer> pointer = types.pointer(global.operands[0]);
    const std::optional<Layout> layout = pointer ? types.layout(pointer->pointee) : std::nullopt;
    if (!layout) continue;
    std::unordered_set<Id> reached = {global.result()};
    spread(reached, users);
    for (const Id user : reached) totals[user] += std::min(layout->size, kMost);
  }
  std::map<std::string, std::uint32_t, std::less<>> sizes;
  for (const Instruction& entry : module.entry_points) {
    const auto total = totals.find(entry.operands[1]);
    if (total != totals.end()) sizes.emplace(entry.text(2), static_cast<std::uint32_t>(std::min(total->second, kMost)));
  }
  return sizes;
}

}  // namespace hfb::spirv
