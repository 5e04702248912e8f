#include "runtime/format/spirv/interface.h"

#include <unordered_map>

#include "runtime/format/spirv/types.h"

namespace hfb::spirv {
namespace {

constexpr std::uint64_t kLargestArgumentBlock = 1 << 20;  // far above what any device takes

std::optional<Argument> describe_argument(const Types& types, Id type, Word declared_alignment) {
  ArgumentKind kind = ArgumentKind::value;
  std::optional<Layout> layout = types.layout(type);
  if (const std::optional<Pointer> pointer = types.pointer(type)) {
    if (pointer->storage == spv::StorageClassFunction) {
      // A struct by value. Only its parameter remembers an alignas.
      layout = types.layout(pointer->pointee);
      if (layout && std::has_single_bit(declared_alignment)) layout->alignment = declared_alignment;
    } else {
      kind = pointer->storage == spv::StorageClassWorkgroup ? ArgumentKind::dynamic_shared : ArgumentKind::pointer;
    }
  }
  if (!layout || std::max(layout->size, layout->alignment) > kLargestArgumentBlock) return std::nullopt;
  return Argument{kind, static_cast<std::uint32_t>(layout->size), static_cast<std::uint32_t>(layout->alignment)};
}

// No C++ name has a dot, so the compiler uses one for data of its own: ".str.1", "__const.f.table". It also adds
// suffixes to static and managed variables, but those it exports.
bool is_compiler_made(std::string_view name, bool exported) {
  return name.starts_with("llvm.") || name.starts_with("__hip_cuid_") ||
         (!exported && name.find('.') != std::string_view::npos);
}

}  // namespace

std::map<Id, std::string_view> read_names(const Module& module) {
  std::map<Id, std::string_view> names;
  for (const Instruction& note : module.annotations) {
    if (note.decorates_with(spv::DecorationLinkageAttributes)) names.emplace(note.operands[0], note.text(2));
  }
  for (const Instruction& note : module.debug) {
    if (note.op == spv::OpName) names.emplace(note.operands[0], note.text(1));
  }
  return names;
}

Result<Signatures> read_signatures(const Module& module) {
  const Types types(module);
  const std::unordered_map<Id, Word> alignments = find_decorated(module, spv::DecorationAlignment);
  std::unordered_map<Id, const Function*> functions;
  for (const Function& function : module.functions) functions.emplace(function.id(), &function);
  std::unordered_map<Id, Word> subgroup_sizes;
  for (const Instruction& mode : module.execution_modes) {
    if (mode.operands[1] == spv::ExecutionModeSubgroupSize) subgroup_sizes[mode.operands[0]] = mode.operands.back();
  }

  Signatures signatures;
  for (const Instruction& entry : module.entry_points) {
    Signature signature{.subgroup_size = subgroup_sizes[entry.operands[1]]};
    std::uint64_t block_size = 0;
    for (const Instruction& parameter : functions.at(entry.operands[1])->parameters) {
      if (signature.takes_dynamic_shared()) {
        return fail(Errc::image_rejected, demangle(entry.text(2)), " takes a pointer to shared memory");
      }
      const auto alignment = alignments.find(parameter.operands[1]);
      const auto argument =
          describe_argument(types, parameter.operands[0], alignment == alignments.end() ? 0 : alignment->second);
      if (argument) block_size = align_up(block_size, argument->alignment) + argument->size;
      if (!argument || block_size > kLargestArgumentBlock) {
        return fail(Errc::damaged, "parameter ", signature.arguments.size() + 1, " of ", demangle(entry.text(2)),
                    " has no usable size");
      }
      signature.arguments.push_back(*argument);
    }
    signatures.emplace(entry.text(2), std::move(signature));
  }
  return signatures;
}

Result<Variables> read_variables(const Module& module) {
  const Types types(module);
  const std::map<Id, std::string_view> names = read_names(module);
  const std::unordered_map<Id, Word> linkages = find_decorated(module, spv::DecorationLinkageAttributes);

  Variables variables;
  for (const Instruction& global : module.globals) {
    if (global.op != spv::OpVariable || global.operands[2] != spv::StorageClassCrossWorkgroup) continue;
    const Id id = global.operands[1];
    const auto name = names.find(id);
    const auto linkage = linkages.find(id);
    const bool exported = linkage != linkages.end();
    if (exported && linkage->second == spv::LinkageTypeImport) continue;
    if (name == names.end() || name->second.empty() || is_compiler_made(name->second, exported)) continue;

    const std::optional<Pointer> pointer = types.pointer(global.operands[0]);
    const std::optional<Layout> layout = pointer ? types.layout(pointer->pointee) : std::nullopt;
    if (!layout) return fail(Errc::damaged, "the variable ", demangle(name->second), " has no usable size");
    // Debug names need not be unique, so a linkage name wins over one.
    const Variable variable{id, layout->size, exported, exported && linkage->second == spv::LinkageTypeLinkOnceODR};
    const auto [place, added] = variables.emplace(name->second, variable);
    if (!added && exported) place->second = variable;
  }
  return variables;
}

}  // namespace hfb::spirv
