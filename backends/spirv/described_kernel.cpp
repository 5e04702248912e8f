#include "backends/spirv/described_kernel.h"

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

Status check_whole_blocks(const Launch& launch) {
  for (std::size_t axis = 0; axis < launch.grid.size(); ++axis) {
    if (launch.grid[axis] % launch.block[axis] == 0) continue;
    return fail(Errc::invalid_configuration, "this device runs only whole blocks, and ", launch.grid[axis],
                " threads do not divide into blocks of ", launch.block[axis]);
  }
  return {};
}

}  // namespace hfb::spirv
