#include "tests/rigs/ze_cpu/sycl_modules.h"

#include <algorithm>

#include "backends/spirv/module_facts.h"
#include "backends/spirv/rewrite.h"

namespace hfb::ze_cpu {
namespace {

using spirv::Instruction;

bool is_from_sycl(const spirv::Module& module) {
  return std::ranges::any_of(module.debug, [](const Instruction& note) {
    return note.op == spv::OpSource && note.operands[0] == spv::SourceLanguageOpenCL_CPP;
  });
}

// DPC++ declares them in global memory, where they would be taken for the program's variables.
void move_builtins_to_input(spirv::Module& module) {
  const spirv::ModuleFacts facts(module);
  spirv::Editor editor(module);
  for (const Instruction& note : module.annotations) {
    if (!note.decorates_with(spv::DecorationBuiltIn)) continue;
    const auto found = std::ranges::find(module.globals, note.operands[0], &Instruction::result);
    if (found == module.globals.end() || found->op != spv::OpVariable) continue;
    Instruction variable = std::move(*found);
    module.globals.erase(found);
    variable.operands[0] =
        editor.pointer_type(spv::StorageClassInput, facts.types.pointer(variable.operands[0])->pointee);
    variable.operands[2] = spv::StorageClassInput;
    module.globals.push_back(std::move(variable));
  }
}

// They are only hints, and their ids hide among the literals of a load or a store.
void drop_alias_scopes(spirv::Module& module) {
  constexpr spirv::Word kScopes =
      spirv::Word{spv::MemoryAccessAliasScopeINTELMaskMask} | spv::MemoryAccessNoAliasINTELMaskMask;
  std::erase_if(module.globals, [](const Instruction& global) {
    return global.op >= spv::OpAliasDomainDeclINTEL && global.op <= spv::OpAliasScopeListDeclINTEL;
  });
  std::erase_if(module.annotations, [](const Instruction& note) { return note.op == spv::OpDecorateId; });
  for (spirv::Function& function : module.functions) {
    for (Instruction& access : function.body) {
      const std::size_t mask = access.op == spv::OpLoad ? 3 : 2;
      if ((access.op != spv::OpLoad && access.op != spv::OpStore) || access.operands.size() <= mask) continue;
      access.operands.resize(access.operands.size() -
                             static_cast<std::size_t>(std::popcount(access.operands[mask] & kScopes)));
      access.operands[mask] &= ~kScopes;
    }
  }
}

}  // namespace

Result<std::optional<spirv::Words>> adapt_if_sycl(Bytes image) {
  HFB_TRY(spirv::Module module, spirv::parse(image));
  if (!is_from_sycl(module)) return std::optional<spirv::Words>();
  move_builtins_to_input(module);
  drop_alias_scopes(module);
  HFB_TRY(const spirv::Words plain, spirv::encode(module));
  HFB_TRY(spirv::Rewritten rewritten, spirv::rewrite(std::as_bytes(std::span(plain))));
  return std::optional(std::move(rewritten.words));
}

}  // namespace hfb::ze_cpu
