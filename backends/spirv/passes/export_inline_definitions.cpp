// `cc` marks inline variables and those of templates as LinkOnceODR, so that the runtime knows which ones several files
// may define. That takes an extension which a driver may lack, and which means nothing in a module that is never
// linked.
#include "backends/spirv/passes.h"

namespace hfb::spirv {

Status export_inline_definitions(Module& module) {
  for (Instruction& note : module.annotations) {
    if (note.decorates_with(spv::DecorationLinkageAttributes) && note.operands.back() == spv::LinkageTypeLinkOnceODR) {
      note.operands.back() = spv::LinkageTypeExport;
    }
  }
  std::erase_if(module.extensions, [](const Instruction& used) { return used.text(0) == "SPV_KHR_linkonce_odr"; });
  return {};
}

}  // namespace hfb::spirv
