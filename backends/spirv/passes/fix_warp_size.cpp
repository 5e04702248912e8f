// A driver picks the subgroup size that suits it, but HIP code counts on warpSize. A module that can tell the
// difference has its kernels ask for that size. Other modules leave the driver its choice, which is often faster.
#include <algorithm>

#include "backends/spirv/module_facts.h"
#include "backends/spirv/passes.h"
#include "backends/spirv/rewrite.h"

namespace hfb::spirv {
namespace {

bool allows_subgroup_operations(const Instruction& declaration) {
  const Word capability = declaration.operands[0];
  return capability == spv::CapabilityGroups || capability == spv::CapabilitySubgroupShuffleINTEL ||
         capability == spv::CapabilitySubgroupBallotKHR || capability == spv::CapabilitySubgroupVoteKHR ||
         (capability >= spv::CapabilityGroupNonUniform && capability <= spv::CapabilityGroupNonUniformQuad);
}

bool names_subgroup_builtin(const Instruction& note) {
  return note.decorates_with(spv::DecorationBuiltIn) && is_subgroup_builtin(note.operands.back());
}

bool has_subgroup_barrier(const Module& module) {
  const Types types(module);
  const auto is_one = [&](const Instruction& instruction) {
    return instruction.op == spv::OpControlBarrier &&
           types.integer(instruction.operands[0]) == Word{spv::ScopeSubgroup};
  };
  return has_instruction(module, is_one);
}

// Lanes that exchange values through shared memory with no barrier count on running in step.
bool may_count_on_lockstep(const Module& module) {
  const auto orders_lanes = [](const Instruction& one) {
    return one.op == spv::OpMemoryBarrier ||
           (one.op == spv::OpLoad && one.operands.size() > 3 && (one.operands[3] & spv::MemoryAccessVolatileMask) != 0);
  };
  return std::ranges::any_of(module.globals, is_shared_variable) && has_instruction(module, orders_lanes);
}

}  // namespace

Status fix_warp_size(Module& module) {
  if (std::ranges::none_of(module.capabilities, allows_subgroup_operations) &&
      std::ranges::none_of(module.annotations, names_subgroup_builtin) && !has_subgroup_barrier(module) &&
      !may_count_on_lockstep(module)) {
    return {};
  }
  std::unordered_set<Id> undecided = kernel_ids(module);
  for (const Instruction& mode : module.execution_modes) {
    if (mode.operands[1] == spv::ExecutionModeSubgroupSize) undecided.erase(mode.operands[0]);
  }
  if (undecided.empty()) return {};
  module.header.version = std::max(module.header.version, version_word(1, 1));
  Editor(module).require(spv::CapabilitySubgroupDispatch);
  for (const Instruction& entry : module.entry_points) {
    const Id kernel = entry.operands[1];
    if (undecided.erase(kernel) == 0) continue;
    module.execution_modes.push_back({spv::OpExecutionMode, {kernel, spv::ExecutionModeSubgroupSize, kWarpSize}});
  }
  return {};
}

}  // namespace hfb::spirv
