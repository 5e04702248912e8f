#include "backends/spirv/threads/kernel_parts.h"

#include <algorithm>

namespace hfb::spirv {
namespace {

class PartGatherer {
 public:
  PartGatherer(const ThreadAnalysis& analysis, Editor& editor)
      : analysis_(analysis), facts_(analysis.facts), editor_(editor) {}

  KernelParts gather(const Function& kernel) && {
    const Instruction* wrapped = find_wrapped_call(kernel);
    const Id root = wrapped ? wrapped->operands[2] : kernel.id();
    for (const Id id : in_postorder(root, resumable_callees(root))) {
      copy_by_value_parameters(parts_.functions.emplace_back(*analysis_.functions.at(id)), id == root);
    }
    if (wrapped) unwrap(kernel, *wrapped, parts_.functions.back());
    return std::move(parts_);
  }

 private:
  bool is_resumable_call(const Instruction& instruction) const {
    return instruction.op == spv::OpFunctionCall && analysis_.resumable.contains(instruction.operands[2]);
  }

  const Instruction* find_wrapped_call(const Function& kernel) const {
    const Instruction* call = wrapped_call(kernel);
    if (!call || !is_resumable_call(*call) || analysis_.recursive.contains(call->operands[2])) return nullptr;
    return analysis_.functions.at(call->operands[2])->parameters.size() + 3 == call->operands.size() ? call : nullptr;
  }

  Edges resumable_callees(Id root) const {
    Edges edges{{root, {}}};
    for (std::vector<Id> pending{root}; !pending.empty();) {
      const Id caller = pending.back();
      pending.pop_back();
      for (const Instruction& instruction : analysis_.functions.at(caller)->body) {
        if (!is_resumable_call(instruction)) continue;
        edges[caller].push_back(instruction.operands[2]);
        if (edges.try_emplace(instruction.operands[2]).second) pending.push_back(instruction.operands[2]);
      }
    }
    return edges;
  }

  void substitute(Function& function, const std::unordered_map<Id, Id>& replacements) const {
    if (replacements.empty()) return;
    for (Instruction& instruction : function.body) {
      visit_inputs(instruction, facts_.opencl_set, [&](Id& input) {
        if (const auto found = replacements.find(input); found != replacements.end()) input = found->second;
      });
    }
  }

  bool has_attribute(Id parameter, spv::FunctionParameterAttribute attribute) const {
    return std::ranges::any_of(facts_.decorations_of(parameter), [&](const Instruction& note) {
      return note.decorates_with(spv::DecorationFuncParamAttr) && note.operands.back() == attribute;
    });
  }

  // All threads can share an argument of the kernel that none of them changes.
  void copy_by_value_parameters(Function& function, bool is_root) {
    std::unordered_map<Id, Id> copies;
    Instructions code;
    for (const Instruction& parameter : function.parameters) {
      const Id id = parameter.result();
      const std::optional<Layout> layout = facts_.pointee_layout(parameter.operands[0]);
      if (!layout || !has_attribute(id, spv::FunctionParameterAttributeByVal)) continue;
      if (is_root && has_attribute(id, spv::FunctionParameterAttributeNoWrite)) continue;
      const Id copy = copies[id] = editor_.new_id();
      parts_.copied_parameters[copy] = id;
      code.push_back({spv::OpVariable, {parameter.operands[0], copy, spv::StorageClassFunction}});
      code.push_back({spv::OpCopyMemorySized, {copy, id, editor_.constant(64, layout->size)}});
    }
    substitute(function, copies);
    prepend(function, code);
  }

  void unwrap(const Function& kernel, const Instruction& call, Function& callee) const {
    std::unordered_map<Id, Id> arguments;
    for (std::size_t at = 0; at < callee.parameters.size(); ++at) {
      arguments[callee.parameters[at].result()] = call.operands[at + 3];
    }
    substitute(callee, arguments);
    callee.body.insert(callee.body.begin() + 1, kernel.body.begin() + 1, kernel.body.end() - 2);
    callee.definition = kernel.definition;
    callee.parameters = kernel.parameters;
  }

  const ThreadAnalysis& analysis_;
  const ModuleFacts& facts_;
  Editor& editor_;
  KernelParts parts_;
};

}  // namespace

KernelParts gather_parts(const Function& kernel, const ThreadAnalysis& analysis, Editor& editor) {
  return PartGatherer(analysis, editor).gather(kernel);
}

}  // namespace hfb::spirv
