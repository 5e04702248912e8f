// A GPU gives some value for an integer division by zero, or of the lowest integer by -1. A CPU raises SIGFPE, which
// belongs to the host. So such a divisor is replaced by 1. The engine's optimiser drops the test for a constant.
#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"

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
  Id compute(spv::Op op, Id type, Words inputs) {
    const Id id = editor_.new_id();
    inputs.insert(inputs.begin(), {type, id});
    code_.push_back({op, std::move(inputs)});
    return id;
  }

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

Status guard_divisions(Module& module) {
  DivisionGuard guard(module);
  for (Function& function : module.functions) guard.rewrite(function.body);
  return {};
}

}  // namespace hfb::spirv
