// The passes that only the CPU needs, apart from the scheduling of its threads.
#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"
#include "backends/spirv/rewrite.h"

namespace hfb::spirv {
namespace {

bool divides_signed(spv::Op op) { return op == spv::OpSDiv || op == spv::OpSRem || op == spv::OpSMod; }
bool divides(spv::Op op) { return divides_signed(op) || op == spv::OpUDiv || op == spv::OpUMod; }

class DivisionGuard {
 public:
  explicit DivisionGuard(Module& module) : editor_(module) {
    for (const Instruction& global : module.globals) {
      if (global.op == spv::OpTypeVector && global.operands.size() > 2) lanes_[global.result()] = global.operands[2];
    }
  }

  void rewrite(Instructions& body) {
    for (Instruction& instruction : body) {
      if (divides(instruction.op) && instruction.operands.size() == 4) guard(instruction);
      code_.push_back(std::move(instruction));
    }
    body = std::exchange(code_, {});
  }

 private:
  Id compute(spv::Op op, Id type, Words inputs) { return editor_.compute(code_, op, type, std::move(inputs)); }

  void guard(Instruction& division) {
    const Id type = division.operands[0], dividend = division.operands[2];
    Id& divisor = division.operands[3];
    Id truth = editor_.type(spv::OpTypeBool, {});
    if (const auto lanes = lanes_.find(type); lanes != lanes_.end()) {
      truth = editor_.type(spv::OpTypeVector, {truth, lanes->second});
    }
    if (!zeros_.contains(type)) zeros_[type] = editor_.add_global(spv::OpConstantNull, type, {});
    const Id zero = zeros_[type];
    // Spelt so that they serve every width, and vectors.
    const Id minus_one = compute(spv::OpNot, type, {zero});
    const Id one = compute(spv::OpSNegate, type, {minus_one});
    Id traps = compute(spv::OpIEqual, truth, {divisor, zero});
    if (divides_signed(division.op)) {
      // Only zero and the lowest integer are their own negatives, and 1 gives the right result for both.
      const Id is_extreme = compute(spv::OpIEqual, truth, {dividend, compute(spv::OpSNegate, type, {dividend})});
      const Id negates = compute(spv::OpIEqual, truth, {divisor, minus_one});
      traps = compute(spv::OpLogicalOr, truth, {traps, compute(spv::OpLogicalAnd, truth, {is_extreme, negates})});
    }
    divisor = compute(spv::OpSelect, type, {traps, one, divisor});
  }

  Editor editor_;
  std::unordered_map<Id, Word> lanes_;  // of each vector type
  std::unordered_map<Id, Id> zeros_;    // by type
  Instructions code_;
};

}  // namespace

// A GPU gives some value for an integer division by zero, or of the lowest integer by -1. A CPU raises SIGFPE, which
// belongs to the host. So such a divisor is replaced by 1. The driver's optimiser drops the test for a constant.
Status guard_divisions(Module& module) {
  DivisionGuard guard(module);
  for (Function& function : module.functions) guard.rewrite(function.body);
  return {};
}

// PoCL gives each work-group its shared variables by editing the kernel alone, and crashes when a function that is
// still a call refers to one. So every function asks to be inlined.
Status inline_functions(Module& module) {
  constexpr Word kAgainstInlining = Word{spv::FunctionControlDontInlineMask} | spv::FunctionControlOptNoneINTELMask;
  const std::unordered_set<Id> kernels = kernel_ids(module);
  for (Function& function : module.functions) {
    if (kernels.contains(function.id()) || function.body.empty()) continue;
    Word& control = function.definition.operands[2];
    control = (control & ~kAgainstInlining) | spv::FunctionControlInlineMask;
  }
  return {};
}

// OpenCL has no call that finds a variable, so a kernel is added that reports where they all are.
Status add_address_kernel(Module& module) {
  HFB_TRY(const Variables variables, read_variables(module));
  if (variables.empty()) return {};

  Editor editor(module);
  const Id address_type = editor.integer_type(64);
  const Id table_type = editor.pointer_type(spv::StorageClassCrossWorkgroup, address_type);
  const Id table = editor.new_id();
  Function kernel{{spv::OpFunction, {editor.type(spv::OpTypeVoid, {}), editor.new_id(), 0, 0}},
                  {{spv::OpFunctionParameter, {table_type, table}}},
                  {{spv::OpLabel, {editor.new_id()}}}};
  editor.update_type(kernel);

  std::vector<Id> listed;
  for (const auto& [name, variable] : variables) {
    const Id index = editor.constant(64, listed.size());
    const Id address = editor.compute(kernel.body, spv::OpConvertPtrToU, address_type, {variable.id});
    const Id slot = editor.compute(kernel.body, spv::OpInBoundsPtrAccessChain, table_type, {table, index});
    kernel.body.push_back({spv::OpStore, {slot, address}});
    listed.push_back(variable.id);
  }
  kernel.body.push_back({spv::OpReturn});

  Instruction entry{spv::OpEntryPoint, {spv::ExecutionModelKernel, kernel.id()}};
  append_text(entry.operands, kAddressKernel);
  list_in_interface(module, entry, listed);
  module.entry_points.push_back(std::move(entry));
  module.functions.push_back(std::move(kernel));
  return {};
}

}  // namespace hfb::spirv
