#include "runtime/format/spirv/image.h"

#include "runtime/format/spirv/module.h"

namespace hfb {
namespace {

using spirv::Word;

struct Step {
  spv::Op op;
  std::uint64_t size;  // in bytes
};

// Absent unless a whole instruction lies at `offset`.
std::optional<Step> step_at(Bytes bytes, std::uint64_t offset) {
  const auto first = read_at<Word>(bytes, offset, "an instruction");
  if (!first) return std::nullopt;
  const Step step{static_cast<spv::Op>(*first & spv::OpCodeMask), (*first >> spv::WordCountShift) * sizeof(Word)};
  if (step.size == 0 || !fits(offset, step.size, bytes.size())) return std::nullopt;
  return step;
}

bool starts_function(Bytes bytes, std::uint64_t offset) {
  constexpr std::uint64_t kFunctionSize = 5 * sizeof(Word);
  std::optional<Step> step = step_at(bytes, offset);
  while (step && (step->op == spv::OpLine || step->op == spv::OpNoLine)) step = step_at(bytes, offset += step->size);
  return step && step->op == spv::OpFunction && step->size == kFunctionSize;
}

}  // namespace

bool is_spirv(Bytes bytes) { return starts_with(bytes, as_text(bytes_of(spv::MagicNumber))); }

TargetId target_of_spirv(Bytes module) {
  const auto header = read_at<spirv::Header>(module, 0, "the header");
  const bool is_amds = header && static_cast<std::uint16_t>(header->generator) == kAmdGeneratorVersion;
  return {is_amds ? Architecture::amd_spirv : Architecture::spirv};
}

Result<std::uint64_t> measure_spirv(Bytes bytes) {
  if (!is_spirv(bytes)) return fail(Errc::damaged, "not SPIR-V");
  std::uint64_t offset = sizeof(spirv::Header);
  bool has_memory_model = false;
  bool needs_function = false;
  while (const std::optional<Step> step = step_at(bytes, offset)) {
    // A module of variables alone ends where the words stop making sense.
    if (!needs_function && (step->op == spv::OpNop || !spirv::core_shape(step->op))) break;
    offset += step->size;
    has_memory_model |= step->op == spv::OpMemoryModel;
    needs_function |= step->op == spv::OpEntryPoint || step->op == spv::OpFunction;
    if (step->op == spv::OpFunctionEnd && !starts_function(bytes, offset)) return offset;
  }
  if (needs_function || !has_memory_model) return fail(Errc::damaged, "the SPIR-V breaks off at offset ", offset);
  return offset;
}

}  // namespace hfb
