// The passes that adjust the names and the linkage of what a module defines.
#include "backends/spirv/editor.h"
#include "backends/spirv/passes.h"
#include "runtime/format/spirv/interface.h"

namespace hfb::spirv {

// With -fgpu-allow-device-init, clang gives constructors a calling convention that only AMD targets have, so the build
// fails before there is any SPIR-V. Should another tool get them through, no driver would run them, and kernels would
// silently see unconstructed variables.
Status refuse_constructors(Module& module) {
  for (const auto& [id, name] : read_names(module)) {
    if (name != "llvm.global_ctors" && name != "llvm.global_dtors") continue;
    return fail(Errc::image_rejected,
                "has device constructors or destructors (-fgpu-allow-device-init), which only AMD targets can run");
  }
  return {};
}

// llvm.used and llvm.compiler.used only keep variables alive through optimisation. Translated as ordinary arrays, they
// lose the linkage that LLVM demands of those names when a driver reads them back.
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

// `cc` marks inline variables and those of templates as LinkOnceODR, so that the runtime knows which ones several files
// may define. That takes an extension which a driver may lack, and which means nothing in a module that is never
// linked.
Status export_inline_definitions(Module& module) {
  for (Instruction& note : module.annotations) {
    if (note.decorates_with(spv::DecorationLinkageAttributes) && note.operands.back() == spv::LinkageTypeLinkOnceODR) {
      note.operands.back() = spv::LinkageTypeExport;
    }
  }
  std::erase_if(module.extensions, [](const Instruction& used) { return used.text(0) == "SPV_KHR_linkonce_odr"; });
  return {};
}

// The Khronos translator writes each kernel as an entry point that calls a function of the same name. Reading that
// back, it keeps the function and discards the entry point, along with our edits to it. So the function loses its name.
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

// The host may ask for any variable and write to it, __constant__ ones too. Level Zero only finds a variable that is
// exported, and one that is marked constant may be folded into the code or put in read-only memory.
Status export_variables(Module& module) {
  HFB_TRY(const Variables variables, read_variables(module));
  if (variables.empty()) return {};
  Editor(module).require(spv::CapabilityLinkage);
  std::unordered_set<Id> ids;
  for (const auto& [name, variable] : variables) {
    ids.insert(variable.id);
    if (!variable.exported) export_as(module, variable.id, name);
  }
  std::erase_if(module.annotations, [&](const Instruction& note) {
    return note.decorates_with(spv::DecorationConstant) && ids.contains(note.operands[0]);
  });
  return {};
}

}  // namespace hfb::spirv
