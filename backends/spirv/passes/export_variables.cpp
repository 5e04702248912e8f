// The host may ask for any variable and write to it, __constant__ ones too. Level Zero only finds a variable that is
// exported, and one that is marked constant may be folded into the code or put in read-only memory.
#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"
#include "runtime/format/spirv/interface.h"

namespace hfb::spirv {

Status export_variables(Module& module) {
  HFB_TRY(const Variables variables, read_variables(module));
  if (variables.empty()) return {};
  Editor(module).require(spv::CapabilityLinkage);
  std::unordered_set<Id> ids;
  for (const auto& [name, variable] : variables) {
    ids.insert(variable.id);
    if (variable.exported) continue;
    Words linkage{variable.id, spv::DecorationLinkageAttributes};
    append_text(linkage, name);
    linkage.push_back(spv::LinkageTypeExport);
    module.annotations.push_back({spv::OpDecorate, std::move(linkage)});
  }
  std::erase_if(module.annotations, [&](const Instruction& note) {
    return note.decorates_with(spv::DecorationConstant) && ids.contains(note.operands[0]);
  });
  return {};
}

}  // namespace hfb::spirv
