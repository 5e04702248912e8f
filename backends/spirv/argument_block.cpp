#include "backends/spirv/argument_block.h"

namespace hfb::spirv {

std::vector<Parameter> source_parameters(const Signature& signature) {
  std::vector<Parameter> parameters;
  std::uint32_t end = 0;
  for (const Argument& argument : signature.arguments) {
    if (argument.kind == ArgumentKind::dynamic_shared) continue;
    parameters.push_back({static_cast<std::uint32_t>(align_up(end, argument.alignment)), argument.size});
    end = parameters.back().offset + argument.size;
  }
  return parameters;
}

std::uint32_t argument_block_size(const Signature& signature) {
  std::uint32_t total = 0;
  for (const Argument& argument : signature.arguments) total += argument.size;
  if (total <= kLargestDirectArguments) return 0;
  const Parameter last = source_parameters(signature).back();
  return last.offset + last.size;
}

}  // namespace hfb::spirv
