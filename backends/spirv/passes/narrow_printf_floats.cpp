// C promotes the floats that printf is given to doubles, which some GPUs lack. OpenCL's printf takes a float as it is,
// so the promotion is undone.
#include "backends/spirv/module_facts.h"
#include "backends/spirv/passes.h"

namespace hfb::spirv {
namespace {

class FloatNarrowing {
 public:
  explicit FloatNarrowing(Module& module) : module_(module), facts_(module), editor_(module) {
    for (const Instruction& global : module.globals) {
      if (global.op == spv::OpTypeFloat) widths_[global.result()] = global.operands[1];
      if (global.op != spv::OpConstant || width_of(global.operands[0]) != 64 || global.operands.size() != 4) continue;
      constants_[global.result()] = std::bit_cast<double>(std::array{global.operands[2], global.operands[3]});
    }
  }

  void run() {
    std::unordered_set<Id> removed;
    for (Function& function : module_.functions) {
      std::unordered_map<Id, Id> promotions;
      for (Instruction& instruction : function.body) {
        if (is_promotion(instruction)) promotions[instruction.result()] = instruction.operands[2];
        if (is_printf(instruction, facts_.opencl_set)) narrow_arguments(instruction, promotions);
      }
      for (const Instruction& instruction : function.body) {
        // A literal that happens to equal an id only keeps a promotion that could have gone.
        const std::size_t first = instruction.op == spv::OpFConvert ? 2 : 0;
        for (const Word word : std::span(instruction.operands).subspan(first)) promotions.erase(word);
      }
      std::erase_if(function.body, [&](const Instruction& other) { return promotions.contains(other.result()); });
      for (const auto& [promoted, original] : promotions) removed.insert(promoted);
    }
    strip_annotations(module_, removed);
  }

 private:
  Word width_of(Id type) const { return widths_.contains(type) ? widths_.at(type) : 0; }

  bool is_promotion(const Instruction& instruction) const {
    if (instruction.op != spv::OpFConvert || width_of(instruction.operands[0]) != 64) return false;
    const auto type = facts_.value_types.find(instruction.operands[2]);
    return type != facts_.value_types.end() && width_of(type->second) == 32;
  }

  void narrow_arguments(Instruction& call, const std::unordered_map<Id, Id>& promotions) {
    for (Id& argument : std::span(call.operands).subspan(4)) {
      if (const auto promotion = promotions.find(argument); promotion != promotions.end()) {
        argument = promotion->second;
      } else if (const auto constant = constants_.find(argument); constant != constants_.end()) {
        const auto narrow = static_cast<float>(constant->second);
        if (narrow != constant->second) continue;
        argument =
            editor_.add_global(spv::OpConstant, editor_.type(spv::OpTypeFloat, {32}), {std::bit_cast<Word>(narrow)});
      }
    }
  }

  Module& module_;
  ModuleFacts facts_;
  Editor editor_;
  std::unordered_map<Id, Word> widths_;  // of the floating-point types
  std::unordered_map<Id, double> constants_;
};

}  // namespace

void narrow_printf_floats(Module& module) {
  if (calls_printf(module)) FloatNarrowing(module).run();
}

}  // namespace hfb::spirv
