#include "tests/rigs/amd_gpu/transfer_kernels.h"

#include "backends/hsa/builtin/arguments.h"
#include "tests/rigs/amd_gpu/kernel_name.h"

namespace hfb::sim {

bool emulate_transfer(const Dispatch& dispatch, GpuView& memory) {
  using hsa::builtin::Transfer;
  if (dispatch.kernarg.size() != sizeof(Transfer)) return false;
  const std::string name = kernel_name(dispatch.packet.kernel_object, memory);
  const bool is_copy = name == "__hfb_copy";
  if (!is_copy && name != "__hfb_fill") return false;

  const auto transfer = read_as<Transfer>(dispatch.kernarg.data());
  for (u64 index = 0; index < transfer.height * transfer.depth; ++index) {
    const auto row = [&](const Transfer::End& end) {
      return end.start + index / transfer.height * end.slice_pitch + index % transfer.height * end.row_pitch;
    };
    u8* to = memory.translate(row(transfer.to), transfer.width, Access::kWrite);
    if (is_copy) {
      std::memmove(to, memory.translate(row(transfer.from), transfer.width, Access::kRead), transfer.width);
      continue;
    }
    for (u64 at = 0, start = row(transfer.to); at < transfer.width; ++at) {
      to[at] = static_cast<u8>(transfer.pattern >> (start + at) % sizeof transfer.pattern * 8);
    }
  }
  return true;
}

}  // namespace hfb::sim
