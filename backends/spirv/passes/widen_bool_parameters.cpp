// OpenCL and Level Zero forbid bool as a kernel parameter. The kernel takes a byte instead, and compares it with zero.
#include <algorithm>

#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"

namespace hfb::spirv {

Status widen_bool_parameters(Module& module) {
  const auto declared = std::ranges::find(module.globals, spv::OpTypeBool, &Instruction::op);
  if (declared == module.globals.end()) return {};
  const Id bool_type = declared->result();
  const std::unordered_set<Id> kernels = kernel_ids(module);
  Editor editor(module);
  std::unordered_set<Id> replaced;
  for (Function& function : module.functions) {
    if (!kernels.contains(function.id())) continue;
    Instructions comparisons;
    for (Instruction& parameter : function.parameters) {
      if (parameter.operands[0] != bool_type) continue;
      // The comparison takes over the parameter's id, so its uses need no change.
      const Id value = parameter.result();
      const Id byte_type = editor.integer_type(8);
      parameter.operands = {byte_type, editor.new_id()};
      const Id zero = editor.constant(8, 0);
      comparisons.push_back({spv::OpINotEqual, {bool_type, value, parameter.result(), zero}});
      replaced.insert(value);
    }
    if (comparisons.empty()) continue;
    prepend(function, comparisons);
    editor.update_type(function);
  }
  strip_annotations(module, replaced);
  return {};
}

}  // namespace hfb::spirv
