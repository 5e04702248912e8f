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
    // By pages, since a row may go on into another mapping.
    for (u64 done = 0, size = 0; done < transfer.width; done += size) {
      const u64 target = row(transfer.to) + done;
      const u64 source = row(transfer.from) + done;
      size = std::min(transfer.width - done, kPageSize - std::max(target % kPageSize, source % kPageSize));
      u8* to = memory.translate(target, size, Access::kWrite);
      if (is_copy) {
        std::memmove(to, memory.translate(source, size, Access::kRead), size);
        continue;
      }
      for (u64 at = 0; at < size; ++at) {
        to[at] = static_cast<u8>(transfer.pattern >> (target + at) % sizeof transfer.pattern * 8);
      }
    }
  }
  return true;
}

}  // namespace hfb::sim
