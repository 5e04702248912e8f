// CPU drivers run the threads of a block by cutting the kernel at its barriers, and PoCL gets that wrong with no error:
// it reads values again after a barrier, and moves code across one. HIP also promises more than OpenCL: threads may
// return before a barrier, warps may diverge around shuffles, lanes run in step, and warps may wait for each other.
//
// So a driver never sees a barrier. Every kernel but the simplest is rewritten to run whole blocks in one work-item,
// with its large variables and its recursion off the driver's stack. See threads/.
#include <algorithm>

#include "backends/spirv/passes.h"
#include "backends/spirv/threads/block_kernel.h"

namespace hfb::spirv {
namespace {

// There are about twenty, and each takes a walk through the module.
constexpr std::size_t kMostBuiltins = 64;

// The driver's built-in variables describe the worker, not the thread. So ordinary functions that a scheduled kernel
// calls take the value as a last parameter. It is read by their nearest callers among the `roots`.
class BuiltinPasser {
 public:
  BuiltinPasser(Module& module, Editor& editor, const ThreadAnalysis& analysis,
                const std::unordered_set<Id>& scheduled_kernels)
      : module_(module), editor_(editor), roots_(kernel_ids(module)), reached_(scheduled_kernels) {
    roots_.insert(analysis.resumable.begin(), analysis.resumable.end());
    spread(reached_, analysis.callees);
    for (const auto& [callee, callers] : analysis.callers) {
      std::ranges::copy_if(callers, std::back_inserter(ordinary_callers_[callee]),
                           [&](Id caller) { return !roots_.contains(caller); });
    }
  }

  void pass(Id variable) {
    const auto reads_it = [&](const Instruction& one) { return one.op == spv::OpLoad && one.operands[2] == variable; };
    std::unordered_set<Id> takers;
    Id type = 0;
    for (const Function& function : module_.functions) {
      if (roots_.contains(function.id()) || !reached_.contains(function.id())) continue;
      const auto read = std::ranges::find_if(function.body, reads_it);
      if (read == function.body.end()) continue;
      takers.insert(function.id());
      type = read->operands[0];
    }
    if (takers.empty()) return;
    spread(takers, ordinary_callers_);

    for (Function& function : module_.functions) {
      const Id parameter = takers.contains(function.id()) ? editor_.add_parameter(function, type) : 0;
      for (Instruction& instruction : std::exchange(function.body, {})) {
        if (parameter != 0 && reads_it(instruction)) instruction = alias(type, instruction.result(), parameter);
        if (instruction.op == spv::OpFunctionCall && takers.contains(instruction.operands[2])) {
          instruction.operands.push_back(parameter != 0 ? parameter : editor_.new_id());
          if (parameter == 0) function.body.push_back({spv::OpLoad, {type, instruction.operands.back(), variable}});
        }
        function.body.push_back(std::move(instruction));
      }
    }
  }

 private:
  Module& module_;
  Editor& editor_;
  std::unordered_set<Id> roots_;
  std::unordered_set<Id> reached_;
  Edges ordinary_callers_;
};

// No kernel uses the driver's subgroups any more, and not every driver has them in our size.
void forget_subgroups(Module& module, const std::unordered_set<Id>& scheduled_kernels) {
  std::erase_if(module.execution_modes, [&](const Instruction& mode) {
    return mode.operands[1] == spv::ExecutionModeSubgroupSize ||
           (mode.operands[1] == spv::ExecutionModeLocalSize && scheduled_kernels.contains(mode.operands[0]));
  });
}

}  // namespace

Result<BlockPlans> schedule_threads(Module& module, const StopLabels& stops) {
  const ModuleFacts facts(module);
  HFB_TRY(const ThreadAnalysis analysis, ThreadAnalysis::of(module, facts));
  std::unordered_set<Id> kernels = kernel_ids(module);
  std::erase_if(kernels, [&](Id kernel) { return !analysis.scheduled.contains(kernel); });
  forget_subgroups(module, kernels);
  if (kernels.empty() && analysis.resumable.empty()) return BlockPlans();
  if (analysis.builtins.size() > kMostBuiltins)
    return fail(Errc::damaged, "the SPIR-V has too many built-in variables");
  if (std::ranges::count(module.globals, spv::OpConstantFunctionPointerINTEL, &Instruction::op) != 0) {
    return fail(Errc::image_rejected, "the CPU cannot run function pointers");
  }

  Editor editor(module);
  BuiltinPasser passer(module, editor, analysis, kernels);
  for (const auto& [variable, kind] : std::map(analysis.builtins.begin(), analysis.builtins.end()))
    passer.pass(variable);

  BlockPlans plans;
  std::unordered_map<Id, Function> written;
  std::unordered_set<Id> gone = analysis.resumable;
  for (const Instruction& entry : module.entry_points) {
    const Id id = entry.operands[1];
    if (!kernels.contains(id)) continue;
    Result<BlockKernel> kernel = write_block_kernel(module, editor, analysis, stops, *analysis.functions.at(id));
    if (kernel) {
      plans.emplace(entry.text(2), kernel->plan);
      written[id] = std::move(kernel->function);
      gone.erase(id);
    } else if (kernel.error().code == Errc::unsupported) {
      plans.emplace(entry.text(2), fail(Errc::unsupported, "the CPU cannot run ", demangle(entry.text(2)), ": ",
                                        kernel.error().message));
      gone.insert(id);
    } else {
      return kernel.error();
    }
  }

  std::unordered_set<Id> replaced_values;
  for (Function& function : module.functions) {
    const auto replacement = written.find(function.id());
    if (replacement == written.end()) continue;
    for (const Instruction& instruction : function.body) replaced_values.insert(instruction.result());
    function = std::move(replacement->second);
    function.definition.operands[2] = spv::FunctionControlMaskNone;  // it is to be optimised, even after -O0
  }
  strip_annotations(module, replaced_values);
  drop_functions(module, gone);
  return plans;
}

}  // namespace hfb::spirv
