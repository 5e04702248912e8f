#include "backends/spirv/early_exits.h"

namespace hfb::spirv {
namespace {

// For each id, those that follow from it.
using Edges = std::unordered_map<Id, std::vector<Id>>;

void spread(std::unordered_set<Id>& ids, const Edges& edges) { add_callers(ids, edges); }

bool keeps_address(spv::Op op) {
  return op == spv::OpBitcast || op == spv::OpPtrCastToGeneric || op == spv::OpAccessChain ||
         op == spv::OpInBoundsAccessChain || op == spv::OpPtrAccessChain || op == spv::OpInBoundsPtrAccessChain;
}

// A function's id stands for what it returns, and a local variable's for all that it ever holds.
void add_data_flow(const Function& function, const ModuleFacts& facts,
                   const std::unordered_map<Id, const Function*>& functions, Edges& flow) {
  std::unordered_map<Id, Id> variable_at;
  for (Instruction instruction : function.body) {
    const Words& operands = instruction.operands;
    const Id result = instruction.result();
    if (result != 0) visit_inputs(instruction, facts.opencl_set, [&](Id input) { flow[input].push_back(result); });
    if (instruction.op == spv::OpVariable) {
      variable_at[result] = result;
    } else if (keeps_address(instruction.op) && variable_at.contains(operands[2])) {
      variable_at.emplace(result, variable_at.at(operands[2]));
    } else if (instruction.op == spv::OpStore && variable_at.contains(operands[0])) {
      flow[operands[1]].push_back(variable_at.at(operands[0]));
    } else if (instruction.op == spv::OpReturnValue) {
      flow[operands[0]].push_back(function.id());
    } else if (instruction.op == spv::OpFunctionCall && functions.contains(operands[2])) {
      const Instructions& parameters = functions.at(operands[2])->parameters;
      for (std::size_t at = 0; at < parameters.size() && at + 3 < operands.size(); ++at) {
        flow[operands[at + 3]].push_back(parameters[at].result());
      }
    }
  }
}

std::unordered_set<Id> find_values_by_thread(const Module& module, const ModuleFacts& facts) {
  std::unordered_map<Id, const Function*> functions;
  for (const Function& function : module.functions) functions[function.id()] = &function;
  Edges flow;
  for (const Function& function : module.functions) add_data_flow(function, facts, functions, flow);
  std::unordered_set<Id> values;
  for (const auto& [id, builtin] : find_decorated(module, spv::DecorationBuiltIn)) {
    if (builtin == spv::BuiltInLocalInvocationId || builtin == spv::BuiltInGlobalInvocationId) values.insert(id);
  }
  spread(values, flow);
  return values;
}

std::unordered_set<Id> find_blocks_before_barriers(const Function& function, const ModuleFacts& facts,
                                                   const std::unordered_set<Id>& waiting) {
  Edges predecessors;
  std::unordered_set<Id> blocks;
  Id block = 0;
  for (const Instruction& instruction : function.body) {
    if (instruction.op == spv::OpLabel) block = instruction.result();
    if (instruction.op == spv::OpControlBarrier ||
        (instruction.op == spv::OpFunctionCall && waiting.contains(instruction.operands[2]))) {
      blocks.insert(block);
    }
    for (const std::size_t at : facts.targets_of(instruction)) predecessors[instruction.operands[at]].push_back(block);
  }
  spread(blocks, predecessors);
  return blocks;
}

}  // namespace

std::unordered_set<Id> find_early_exits(const Module& module, const ModuleFacts& facts,
                                        const std::unordered_set<Id>& waiting) {
  const std::unordered_set<Id> by_thread = find_values_by_thread(module, facts);
  std::unordered_set<Id> found;
  for (const Function& function : module.functions) {
    if (!waiting.contains(function.id())) continue;
    const std::unordered_set<Id> before_barrier = find_blocks_before_barriers(function, facts, waiting);
    for (const Instruction& branch : function.body) {
      const std::vector<std::size_t> targets = facts.targets_of(branch);
      if (targets.size() < 2 || !by_thread.contains(branch.operands[0])) continue;
      const auto goes_on = [&](std::size_t at) { return before_barrier.contains(branch.operands[at]); };
      if (std::ranges::any_of(targets, goes_on) && !std::ranges::all_of(targets, goes_on)) found.insert(function.id());
    }
  }
  return found;
}

}  // namespace hfb::spirv
