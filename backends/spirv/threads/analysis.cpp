#include "backends/spirv/threads/analysis.h"

#include <algorithm>

namespace hfb::spirv {
namespace {

// A driver keeps private arrays on the stack of its thread, and may keep one for each thread of a block. Variables up
// to the first size are expected to end in registers.
constexpr std::uint64_t kLargestUncountedVariable = 32;
constexpr std::uint64_t kMostStackForEachThread = 256;
constexpr std::uint64_t kMostStackForABlock = 64 << 10;

constexpr std::string_view kForeignGroupOperation =
    "it has a group operation other than the 32-bit shuffles and sums that hip-fatbin's headers use";
constexpr std::string_view kRecursiveWarpCall = "it makes a warp call within recursion";
constexpr std::string_view kIndirectCall = "it calls a function through a pointer";
constexpr std::string_view kBuiltinAddress = "it takes the address of a built-in index";

bool is_atomic(spv::Op op) {
  return (op >= spv::OpAtomicLoad && op <= spv::OpAtomicXor) || op == spv::OpAtomicFlagTestAndSet ||
         op == spv::OpAtomicFlagClear || op == spv::OpAtomicFAddEXT || op == spv::OpAtomicFMinEXT ||
         op == spv::OpAtomicFMaxEXT;
}

bool is_foreign_group_operation(const Instruction& instruction, const Types& types) {
  const spv::Op op = instruction.op;
  const Words& operands = instruction.operands;
  if (op != spv::OpControlBarrier && is_warp_call(instruction, types)) {
    const std::optional<Layout> layout = types.layout(operands[0]);
    if (!layout || layout->size != sizeof(Word)) return true;
    return op == spv::OpGroupIAdd &&
           (types.integer(operands[2]) != Word{spv::ScopeSubgroup} || operands[3] != spv::GroupOperationReduce);
  }
  return (op >= spv::OpGroupAsyncCopy && op <= spv::OpGroupSMax) ||
         (op >= spv::OpGroupNonUniformElect && op <= spv::OpGroupNonUniformQuadSwap) ||
         (op >= spv::OpSubgroupBallotKHR && op <= spv::OpSubgroupReadInvocationKHR) ||
         (op >= spv::OpSubgroupShuffleDownINTEL && op <= spv::OpSubgroupBlockWriteINTEL);
}

// Takes away the functions that wait for none in `first`, and then those that only waited for these.
void peel(std::unordered_set<Id>& left, const Edges& first, const Edges& then, const auto& visit) {
  std::unordered_map<Id, std::ptrdiff_t> awaited;
  std::vector<Id> ready;
  for (const Id function : left) {
    if (const auto found = first.find(function); found != first.end()) {
      awaited[function] = std::ranges::count_if(found->second, [&](Id other) { return left.contains(other); });
    }
    if (awaited[function] == 0) ready.push_back(function);
  }
  while (!ready.empty()) {
    const Id function = ready.back();
    ready.pop_back();
    left.erase(function);
    visit(function);
    const auto found = then.find(function);
    if (found == then.end()) continue;
    for (const Id other : found->second) {
      if (--awaited[other] == 0) ready.push_back(other);
    }
  }
}

}  // namespace

bool is_warp_call(const Instruction& instruction, const Types& types) {
  const spv::Op op = instruction.op;
  if (op == spv::OpControlBarrier) return !is_block_barrier(instruction, types);
  return op == spv::OpSubgroupShuffleINTEL || op == spv::OpSubgroupShuffleXorINTEL || op == spv::OpGroupIAdd;
}

ThreadAnalysis::ThreadAnalysis(Module& module, const ModuleFacts& facts)
    : facts(facts), builtins(find_decorated(module, spv::DecorationBuiltIn)) {
  for (Function& function : module.functions) {
    if (!function.body.empty()) read_function(function);
  }
  spread(polling_, callers);
  spread(with_warp_calls_, callers);
  measure_calls();
}

Result<ThreadAnalysis> ThreadAnalysis::of(Module& module, const ModuleFacts& facts) {
  ThreadAnalysis analysis(module, facts);
  for (const auto& [id, function] : analysis.functions) HFB_CHECK(analysis.read_loops(*function));
  spread(analysis.resumable, analysis.callers);
  analysis.scheduled.insert(analysis.resumable.begin(), analysis.resumable.end());
  spread(analysis.scheduled, analysis.callers);
  for (auto& [reason, ids] : analysis.obstacles_) spread(ids, analysis.callers);
  return analysis;
}

void ThreadAnalysis::read_function(Function& function) {
  functions[function.id()] = &function;
  std::unordered_set<Id> atomics;
  for (Instruction& instruction : function.body) {
    if (is_atomic(instruction.op) && has_result_type(instruction)) atomics.insert(instruction.result());
    read_instruction(function.id(), instruction);
  }
  if (atomics.empty()) return;
  for (Instruction& instruction : function.body) {
    visit_inputs(instruction, facts.opencl_set, [&](Id input) {
      if (!atomics.contains(input)) return;
      polled_values_.insert(input);
      polling_.insert(function.id());
    });
  }
}

void ThreadAnalysis::read_instruction(Id function, Instruction& instruction) {
  const Words& operands = instruction.operands;
  if (derives_pointer(instruction.op)) roots_[instruction.result()] = root_of(operands[2]);
  if (instruction.op == spv::OpFunctionCall) {
    callers[operands[2]].push_back(function);
    callees[function].push_back(operands[2]);
  }
  if (instruction.op != spv::OpFunctionCall && polls(instruction)) polling_.insert(function);
  if (is_warp_call(instruction, facts.types)) with_warp_calls_.insert(function);
  if (instruction.op == spv::OpControlBarrier || is_warp_call(instruction, facts.types) ||
      effect_of(instruction).in_lockstep) {
    resumable.insert(function);
  }
  if (is_foreign_group_operation(instruction, facts.types)) {
    resumable.insert(function);
    obstacles_[kForeignGroupOperation].insert(function);
  }
  if (instruction.op == spv::OpFunctionPointerCallINTEL) obstacles_[kIndirectCall].insert(function);
  visit_inputs(instruction, facts.opencl_set, [&](Id input) {
    const auto builtin = builtins.find(input);
    if (builtin == builtins.end()) return;
    if (instruction.op != spv::OpLoad) obstacles_[kBuiltinAddress].insert(function);
    // The driver's subgroups are not our warps.
    if (is_subgroup_builtin(builtin->second)) scheduled.insert(function);
  });
}

// Finds recursion, and the functions whose variables might not fit on the driver's stack.
void ThreadAnalysis::measure_calls() {
  for (const auto& [id, function] : functions) recursive.insert(id);
  std::unordered_map<Id, std::uint64_t> stack_needs;
  peel(recursive, callees, callers, [&](Id function) {
    std::uint64_t need = 0;
    for (const Instruction& instruction : functions.at(function)->body) {
      if (instruction.op == spv::OpFunctionCall) need += stack_needs[instruction.operands[2]];
      if (instruction.op != spv::OpVariable) continue;
      const std::optional<Layout> layout = facts.pointee_layout(instruction.operands[0]);
      if (layout && layout->size > kLargestUncountedVariable) need += std::min(layout->size, 2 * kMostStackForABlock);
    }
    if (need > kMostStackForEachThread) scheduled.insert(function);
    if (need > kMostStackForABlock) resumable.insert(function);
    stack_needs[function] = need > kMostStackForABlock ? 0 : need;
  });
  peel(recursive, callers, callees, [](Id) {});
  for (const Id function : recursive) {
    resumable.insert(function);
    // The scheduler would take lanes at different depths for lanes that are together.
    if (with_warp_calls_.contains(function)) obstacles_[kRecursiveWarpCall].insert(function);
  }
}

// PoCL's compiler can recurse without end on a tangled loop, and the scheduler untangles it.
Status ThreadAnalysis::read_loops(const Function& function) {
  HFB_TRY(const std::vector<Block> blocks, order_blocks(function, facts));
  const auto needs_scheduler = [&](const Block& block) {
    return block.is_tangled || (block.loop != kNoLoop && polling_.contains(function.id()) &&
                                std::ranges::any_of(block.code, [&](const Instruction& one) { return polls(one); }));
  };
  if (std::ranges::any_of(blocks, needs_scheduler)) resumable.insert(function.id());
  // Even with no barrier, it aborts on some kernels that have more than forward branches.
  const auto is_plain = [](const Block& block) {
    return block.loop == kNoLoop && block.code.back().op != spv::OpSwitch && block.code.back().op != spv::OpUnreachable;
  };
  if (!std::ranges::all_of(blocks, is_plain)) scheduled.insert(function.id());
  return {};
}

Id ThreadAnalysis::root_of(Id pointer) const {
  const auto root = roots_.find(pointer);
  return root == roots_.end() ? pointer : root->second;
}

bool ThreadAnalysis::is_private(Id pointer) const {
  const auto type = facts.value_types.find(root_of(pointer));
  if (type == facts.value_types.end()) return builtins.contains(pointer);
  const std::optional<Pointer> target = facts.types.pointer(type->second);
  return target && target->storage == spv::StorageClassFunction;
}

Effect ThreadAnalysis::effect_of(const Instruction& instruction) const {
  const Words& operands = instruction.operands;
  const auto access = [&](bool reads, bool writes, std::size_t mask) {
    const bool is_volatile = mask < operands.size() && (operands[mask] & spv::MemoryAccessVolatileMask) != 0;
    return Effect{reads, writes, is_volatile && (reads || writes)};
  };
  switch (instruction.op) {
    case spv::OpLoad: return access(!is_private(operands[2]), false, 3);
    case spv::OpStore: return access(false, !is_private(operands[0]), 2);
    case spv::OpCopyMemory: return access(!is_private(operands[1]), !is_private(operands[0]), 2);
    case spv::OpCopyMemorySized: return access(!is_private(operands[1]), !is_private(operands[0]), 3);
    case spv::OpMemoryBarrier: return {.in_lockstep = true};
    case spv::OpFunctionCall: return {true, true};
    default: return {is_atomic(instruction.op), is_atomic(instruction.op)};
  }
}

bool ThreadAnalysis::polls(const Instruction& instruction) const {
  if (instruction.op == spv::OpFunctionCall) return polling_.contains(instruction.operands[2]);
  if (instruction.op == spv::OpLoad) return effect_of(instruction).in_lockstep;
  // These make a loop read ordinary memory afresh.
  if (instruction.op == spv::OpMemoryBarrier) return true;
  if (instruction.op == spv::OpControlBarrier) return !is_block_barrier(instruction, facts.types);
  return is_atomic(instruction.op) && polled_values_.contains(instruction.result());
}

Status ThreadAnalysis::check_schedulable(Id kernel) const {
  for (const auto& [reason, ids] : obstacles_) {
    if (ids.contains(kernel)) return fail(Errc::unsupported, reason);
  }
  return {};
}

}  // namespace hfb::spirv
