// What differs between threads is followed along edges between ids. A block's id stands for whether a thread runs it, a
// function's for what it returns, and a local variable's for all that it ever holds. Addresses are followed only within
// one function, so a variable whose address goes anywhere else is taken to differ.
#include "backends/spirv/divergent_barriers.h"

#include <algorithm>

#include "backends/spirv/control_dependence.h"

namespace hfb::spirv {
namespace {

using Functions = std::unordered_map<Id, const Function*>;

bool keeps_address(spv::Op op) {
  return op == spv::OpBitcast || op == spv::OpPtrCastToGeneric || op == spv::OpAccessChain ||
         op == spv::OpInBoundsAccessChain || op == spv::OpPtrAccessChain || op == spv::OpInBoundsPtrAccessChain;
}

bool copies_memory(spv::Op op) { return op == spv::OpCopyMemory || op == spv::OpCopyMemorySized; }

// The local variable, or struct passed by value, that each of a function's addresses lies in.
using VariableAt = std::unordered_map<Id, Id>;

VariableAt trace_addresses(const Function& function, const ModuleFacts& facts) {
  VariableAt variable_at;
  for (const Instruction& parameter : function.parameters) {
    const std::optional<Pointer> pointer = facts.types.pointer(parameter.operands[0]);
    if (pointer && pointer->storage == spv::StorageClassFunction) variable_at[parameter.result()] = parameter.result();
  }
  for (const Instruction& instruction : function.body) {
    const Id result = instruction.result();
    if (instruction.op == spv::OpVariable) {
      variable_at[result] = result;
    } else if (keeps_address(instruction.op) && variable_at.contains(instruction.operands[2])) {
      variable_at.emplace(result, variable_at.at(instruction.operands[2]));
    }
  }
  return variable_at;
}

void add_escaping_variables(const Function& function, const ModuleFacts& facts, const VariableAt& variable_at,
                            std::unordered_set<Id>& ids) {
  const auto escapes = [&](Id address) {
    if (variable_at.contains(address)) ids.insert(variable_at.at(address));
  };
  for (Instruction instruction : function.body) {
    const spv::Op op = instruction.op;
    if (op == spv::OpStore) {
      escapes(instruction.operands[1]);
    } else if (op != spv::OpLoad && op != spv::OpLifetimeStart && op != spv::OpLifetimeStop && !keeps_address(op) &&
               !copies_memory(op)) {
      visit_inputs(instruction, facts.opencl_set, escapes);
    }
  }
}

// The way that a thread came does not show in a value that it could also have brought by another.
void add_phi_flow(const Instruction& phi, Edges& flow) {
  const Words& operands = phi.operands;
  std::unordered_map<Id, std::vector<Id>> ways;
  for (std::size_t at = 2; at + 1 < operands.size(); at += 2) ways[operands[at]].push_back(operands[at + 1]);
  for (const auto& [value, blocks] : ways) {
    flow[value].push_back(phi.result());
    if (blocks.size() == 1) flow[blocks.front()].push_back(phi.result());
  }
}

void add_flow(const Function& function, const ModuleFacts& facts, const Functions& functions,
              const VariableAt& variable_at, Edges& flow) {
  Edges controlled = find_controlled_blocks(function, facts);
  Id block = 0;
  for (Instruction instruction : function.body) {
    const Words& operands = instruction.operands;
    const Id result = instruction.result();
    const auto decides = [&](Id cause, Id effect) {
      flow[cause].push_back(effect);
      flow[block].push_back(effect);
    };
    if (instruction.op == spv::OpPhi) {
      add_phi_flow(instruction, flow);
    } else if (result != 0) {
      visit_inputs(instruction, facts.opencl_set, [&](Id input) { flow[input].push_back(result); });
    }

    if (instruction.op == spv::OpLabel) {
      block = result;
    } else if (instruction.op == spv::OpBranchConditional || instruction.op == spv::OpSwitch) {
      for (const Id other : std::exchange(controlled[block], {})) decides(operands[0], other);
    } else if ((instruction.op == spv::OpStore || copies_memory(instruction.op)) && variable_at.contains(operands[0])) {
      decides(operands[1], variable_at.at(operands[0]));
    } else if (instruction.op == spv::OpReturnValue) {
      decides(operands[0], function.id());
    } else if (instruction.op == spv::OpFunctionCall && functions.contains(operands[2])) {
      const Instructions& parameters = functions.at(operands[2])->parameters;
      for (std::size_t at = 0; at < parameters.size() && at + 3 < operands.size(); ++at) {
        flow[operands[at + 3]].push_back(parameters[at].result());
      }
    }
  }
}

std::unordered_set<Id> find_what_differs_by_thread(const Module& module, const ModuleFacts& facts) {
  constexpr Word kIndices[] = {spv::BuiltInLocalInvocationId,         spv::BuiltInLocalInvocationIndex,
                               spv::BuiltInGlobalInvocationId,        spv::BuiltInGlobalLinearId,
                               spv::BuiltInSubgroupLocalInvocationId, spv::BuiltInSubgroupId};
  std::unordered_set<Id> ids;
  for (const auto& [id, builtin] : find_decorated(module, spv::DecorationBuiltIn)) {
    if (std::ranges::count(kIndices, builtin) > 0) ids.insert(id);
  }
  Functions functions;
  for (const Function& function : module.functions) {
    functions[function.id()] = &function;
    for (const Instruction& instruction : function.body) {
      if (instruction.op >= spv::OpAtomicExchange && instruction.op <= spv::OpAtomicXor)
        ids.insert(instruction.result());
    }
  }
  Edges flow;
  for (const Function& function : module.functions) {
    const VariableAt variable_at = trace_addresses(function, facts);
    add_escaping_variables(function, facts, variable_at, ids);
    add_flow(function, facts, functions, variable_at, flow);
  }
  spread(ids, flow);
  return ids;
}

}  // namespace

std::unordered_set<Id> find_divergent_barriers(const Module& module, const ModuleFacts& facts,
                                               const std::unordered_set<Id>& waiting) {
  const std::unordered_set<Id> by_thread = find_what_differs_by_thread(module, facts);
  std::unordered_set<Id> found;
  for (const Function& function : module.functions) {
    Id block = 0;
    for (const Instruction& instruction : function.body) {
      if (instruction.op == spv::OpLabel) block = instruction.result();
      const bool waits = instruction.op == spv::OpControlBarrier ||
                         (instruction.op == spv::OpFunctionCall && waiting.contains(instruction.operands[2]));
      if (waits && by_thread.contains(block)) found.insert(function.id());
    }
  }
  return found;
}

}  // namespace hfb::spirv
