// PoCL gives each work-group its shared variables by editing the kernel alone, and crashes when a function that is
// still a call refers to one. So every function asks to be inlined.
#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"

namespace hfb::spirv {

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

}  // namespace hfb::spirv
