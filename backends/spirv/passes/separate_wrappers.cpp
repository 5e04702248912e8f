// The Khronos translator writes each kernel as an entry point that calls a function of the same name. Reading that
// back, it keeps the function and discards the entry point, along with our edits to it. So the function loses its name.
#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"

namespace hfb::spirv {

Status separate_wrappers(Module& module) {
  const std::unordered_set<Id> kernels = kernel_ids(module);
  std::unordered_set<std::string_view> kernel_names;
  for (const Instruction& entry : module.entry_points) kernel_names.insert(entry.text(2));
  std::unordered_set<Id> others;
  for (const Function& function : module.functions) {
    if (!kernels.contains(function.id())) others.insert(function.id());
  }

  const auto names_namesake = [&](const Instruction& note, std::size_t name) {
    return others.contains(note.operands[0]) && kernel_names.contains(note.text(name));
  };
  std::erase_if(module.debug,
                [&](const Instruction& note) { return note.op == spv::OpName && names_namesake(note, 1); });
  std::erase_if(module.annotations, [&](const Instruction& note) {
    return note.decorates_with(spv::DecorationLinkageAttributes) && names_namesake(note, 2);
  });
  return {};
}

}  // namespace hfb::spirv
