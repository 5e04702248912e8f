#include "backends/spirv/function_traits.h"

#include "backends/spirv/module_facts.h"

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

Edges find_callers(const Module& module) {
  constexpr Id kAnyPointer = 0;  // stands for every function whose address is taken
  Edges callers;
  for (const Instruction& global : module.globals) {
    if (global.op == spv::OpConstantFunctionPointerINTEL) callers[global.operands[2]].push_back(kAnyPointer);
  }
  for (const Function& function : module.functions) {
    for (const Instruction& instruction : function.body) {
      if (instruction.op == spv::OpFunctionCall) callers[instruction.operands[2]].push_back(function.id());
      if (instruction.op == spv::OpFunctionPointerCallINTEL) callers[kAnyPointer].push_back(function.id());
    }
  }
  return callers;
}

}  // namespace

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
  const Edges callers = find_callers(module);
  spread(use_doubles, callers);
  spread(follow_pointers, callers);
}

}  // namespace hfb::spirv
