#include "backends/spirv/described_kernel.h"

namespace hfb::spirv {

Status check_whole_blocks(const Launch& launch) {
  for (std::size_t axis = 0; axis < launch.grid.size(); ++axis) {
    if (launch.grid[axis] % launch.block[axis] == 0) continue;
    return fail(Errc::invalid_configuration, "this device runs only whole blocks, and ", launch.grid[axis],
                " threads do not divide into blocks of ", launch.block[axis]);
  }
  return {};
}

}  // namespace hfb::spirv
