// `extern __shared__ T name[]` arrives as an imported Workgroup variable, but drivers size shared memory at launch only
// through a kernel parameter. So each function that uses such an array, and each that calls one that does, gets a last
// parameter that points to it. Constant expressions over an array become instructions over that parameter.
#include <algorithm>
#include <unordered_map>

#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"
#include "runtime/format/spirv/types.h"

namespace hfb::spirv {
namespace {

// Real expressions are a cast or two and an offset. The limit bounds recursion.
constexpr unsigned kDeepestExpression = 32;

// The instruction that computes what a global constant holds.
std::optional<Instruction> as_instruction(const Instruction& constant) {
  if (constant.op == spv::OpConstantComposite || constant.op == spv::OpSpecConstantComposite) {
    return Instruction{spv::OpCompositeConstruct, constant.operands};
  }
  if (constant.op != spv::OpSpecConstantOp) return std::nullopt;
  Instruction instruction{static_cast<spv::Op>(constant.operands[2] & spv::OpCodeMask), constant.operands};
  instruction.operands.erase(instruction.operands.begin() + 2);
  if (instruction.op == spv::OpExtInst) return std::nullopt;
  return instruction;
}

class DynamicShared {
 public:
  explicit DynamicShared(Module& module) : module_(module), opencl_set_(opencl_instruction_set(module)) {}

  Status run() {
    HFB_CHECK(find_expressions());
    if (expressions_.empty()) return {};
    HFB_CHECK(find_users());
    Editor editor(module_);
    // Drivers align the memory for the pointee, and a program may put a float4 there.
    const Id widest = editor.type(spv::OpTypeVector, {editor.integer_type(32), 4});
    const Id pointer = editor.pointer_type(spv::StorageClassWorkgroup, widest);
    for (Function& function : module_.functions) {
      if (users_.contains(function.id())) add_parameter(editor, function, pointer);
    }
    // The arrays stay, unused, for debug information to refer to. As imports they would fail to link.
    std::erase_if(module_.annotations, [&](const Instruction& note) {
      return note.decorates_with(spv::DecorationLinkageAttributes) && expressions_.contains(note.operands[0]);
    });
    return {};
  }

 private:
  struct Expression {
    Instruction instruction;
    unsigned depth;  // 0 for an array itself, whose one input is the new parameter
  };

  // What has been computed at the top of one function.
  struct Prologue {
    Id parameter;
    Instructions code;
    std::unordered_map<Id, Id> values;
  };

  Status find_expressions() {
    const std::unordered_map<Id, Word> linkages = find_decorated(module_, spv::DecorationLinkageAttributes);
    for (const Instruction& global : module_.globals) {
      if (global.op == spv::OpVariable && global.operands[2] == spv::StorageClassWorkgroup) {
        const auto linkage = linkages.find(global.result());
        if (linkage == linkages.end() || linkage->second != spv::LinkageTypeImport) continue;
        expressions_[global.result()] = {{spv::OpBitcast, {global.operands[0], 0, 0}}, 0};
      } else if (auto instruction = expressions_.empty() ? std::nullopt : as_instruction(global)) {
        unsigned depth = 0;
        visit_inputs(*instruction, opencl_set_, [&](Id input) {
          if (expressions_.contains(input)) depth = std::max(depth, expressions_.at(input).depth + 1);
        });
        if (depth > kDeepestExpression) return fail(Errc::damaged, "a constant expression is nested too deeply");
        if (depth > 0) expressions_[global.result()] = {*std::move(instruction), depth};
      }
    }
    return {};
  }

  Status find_users() {
    const auto is_expression = [&](Id id) { return expressions_.contains(id); };
    for (Function& function : module_.functions) {
      for (Instruction& instruction : function.body) {
        const bool known = visit_inputs(instruction, opencl_set_, [&](Id input) {
          if (is_expression(input)) users_.insert(function.id());
        });
        if (!known && std::ranges::any_of(instruction.operands, is_expression)) {
          return fail(Errc::image_rejected, "uses dynamic shared memory in an unknown instruction, opcode ",
                      Word{instruction.op});
        }
      }
    }
    spread(users_, find_callers(module_));
    if (!takes_address_of(module_, users_)) return {};
    return fail(Errc::image_rejected, "takes the address of a function that uses dynamic shared memory");
  }

  void add_parameter(Editor& editor, Function& function, Id type) const {
    Prologue prologue{editor.add_parameter(function, type)};
    for (Instruction& instruction : function.body) {
      visit_inputs(instruction, opencl_set_, [&](Id& input) { input = compute(editor, prologue, input, kAnyDepth); });
      if (instruction.op == spv::OpFunctionCall && users_.contains(instruction.operands[2])) {
        instruction.operands.push_back(prologue.parameter);
      }
    }
    prepend(function, prologue.code);
  }

  // Inputs are shallower than their user. Only a damaged module breaks that, with a cycle.
  Id compute(Editor& editor, Prologue& prologue, Id id, unsigned user_depth) const {
    const auto expression = expressions_.find(id);
    if (expression == expressions_.end() || expression->second.depth >= user_depth) return id;
    if (const auto known = prologue.values.find(id); known != prologue.values.end()) return known->second;
    const unsigned depth = expression->second.depth;
    Instruction instruction = expression->second.instruction;
    visit_inputs(instruction, opencl_set_,
                 [&](Id& input) { input = depth == 0 ? prologue.parameter : compute(editor, prologue, input, depth); });
    const Id value = instruction.operands[1] = prologue.values[id] = editor.new_id();
    prologue.code.push_back(std::move(instruction));
    return value;
  }

  static constexpr unsigned kAnyDepth = kDeepestExpression + 1;

  Module& module_;
  Id opencl_set_;
  std::unordered_map<Id, Expression> expressions_;  // the arrays, and the constants made from them
  std::unordered_set<Id> users_;
};

}  // namespace

Status pass_dynamic_shared(Module& module) { return DynamicShared(module).run(); }

}  // namespace hfb::spirv
