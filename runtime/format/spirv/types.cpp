#include "runtime/format/spirv/types.h"

#include <algorithm>

namespace hfb::spirv {
namespace {

constexpr std::uint64_t kLargestType = std::uint64_t{1} << 46;
constexpr Layout kPointerLayout{8, 8};

std::optional<Layout> repeat(std::optional<Layout> element, std::optional<std::uint64_t> count) {
  if (!element || !count || (element->size != 0 && *count > kLargestType / element->size)) return std::nullopt;
  return Layout{element->size * *count, element->alignment};
}

// Scalars and vectors fill a power of two, and are aligned to it.
std::optional<Layout> self_aligned(std::optional<Layout> layout) {
  if (!layout) return std::nullopt;
  return Layout{std::bit_ceil(layout->size), std::bit_ceil(layout->size)};
}

}  // namespace

std::unordered_map<Id, Word> find_decorated(const Module& module, spv::Decoration decoration) {
  std::unordered_map<Id, Word> found;
  for (const Instruction& note : module.annotations) {
    if (note.decorates_with(decoration)) {
      found.emplace(note.operands[0], note.operands.back());
    } else if (const auto group = note.op == spv::OpGroupDecorate ? found.find(note.operands[0]) : found.end();
               group != found.end()) {
      const Word value = group->second;
      for (const Id member : std::span(note.operands).subspan(1)) found.emplace(member, value);
    }
  }
  return found;
}

// A type follows all that it contains, so one pass does, and no input can make it recurse.
Types::Types(const Module& module) {
  const std::unordered_map<Id, Word> packed = find_decorated(module, spv::DecorationCPacked);
  for (const Instruction& global : module.globals) {
    const Words& operands = global.operands;
    if (global.op == spv::OpConstant) {
      integers_[operands[1]] = operands[2] | (operands.size() > 3 ? std::uint64_t{operands[3]} << 32 : 0);
    } else if (global.op == spv::OpConstantNull) {
      integers_[operands[1]] = 0;
    } else if (const std::optional<Layout> layout = lay_out(global, packed.contains(global.result()))) {
      layouts_[operands[0]] = *layout;
    }
    if (global.op == spv::OpTypePointer) pointers_[operands[0]] = {operands[1], operands[2]};
  }
}

std::optional<Layout> Types::lay_out(const Instruction& type, bool packed) const {
  const Words& operands = type.operands;
  switch (type.op) {
    case spv::OpTypeBool: return Layout{1, 1};
    case spv::OpTypeInt:
    case spv::OpTypeFloat: return self_aligned(Layout{align_up(operands[1], 8) / 8});
    case spv::OpTypePointer:
    case spv::OpTypeForwardPointer: return kPointerLayout;
    case spv::OpTypeVector: return self_aligned(repeat(layout(operands[1]), operands[2]));
    case spv::OpTypeArray: return repeat(layout(operands[1]), integer(operands[2]));
    case spv::OpTypeStruct: return lay_out_struct(std::span(operands).subspan(1), packed);
    default: return std::nullopt;
  }
}

std::optional<Layout> Types::lay_out_struct(std::span<const Id> members, bool packed) const {
  Layout whole{0, 1};
  for (const Id type : members) {
    const std::optional<Layout> member = layout(type);
    if (!member) return std::nullopt;
    const std::uint64_t alignment = packed ? 1 : member->alignment;
    whole = {align_up(whole.size, alignment) + member->size, std::max(whole.alignment, alignment)};
    if (whole.size > kLargestType) return std::nullopt;
  }
  return Layout{align_up(whole.size, whole.alignment), whole.alignment};
}

}  // namespace hfb::spirv
