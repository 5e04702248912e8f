// A compiler refuses a whole module for one function that it cannot build, even if nothing would call it. Such
// functions lose their code and stop being kernels. Their ids stay, for debug information and tables of functions to
// refer to.
#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"

namespace hfb::spirv {

void drop_functions(Module& module, const std::unordered_set<Id>& ids) {
  std::unordered_set<Id> unnamed;
  for (Function& function : module.functions) {
    if (!ids.contains(function.id()) || function.body.empty()) continue;
    unnamed.insert(function.id());
    for (const Instruction& instruction : function.body) unnamed.insert(instruction.result());
    function.body = {function.body.front(), {spv::OpUnreachable}};
  }
  strip_annotations(module, unnamed);
  std::erase_if(module.entry_points, [&](const Instruction& entry) { return ids.contains(entry.operands[1]); });
  std::erase_if(module.execution_modes, [&](const Instruction& mode) { return ids.contains(mode.operands[0]); });
}

}  // namespace hfb::spirv
