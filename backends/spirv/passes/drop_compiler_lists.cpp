// llvm.used and llvm.compiler.used only keep variables alive through optimisation. Translated as ordinary arrays, they
// lose the linkage that LLVM demands of those names when a driver reads them back.
#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"
#include "runtime/format/spirv/interface.h"

namespace hfb::spirv {

Status drop_compiler_lists(Module& module) {
  std::unordered_set<Id> lists;
  for (const auto& [id, name] : read_names(module)) {
    if (name == "llvm.used" || name == "llvm.compiler.used") lists.insert(id);
  }
  std::erase_if(module.globals, [&](const Instruction& global) {
    return global.op == spv::OpVariable && lists.contains(global.result());
  });
  strip_annotations(module, lists);
  return {};
}

}  // namespace hfb::spirv
