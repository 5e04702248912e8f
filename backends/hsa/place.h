// Whose memory lies at an address, and which GPUs can touch it.
#pragma once

#include "backends/hsa/device.h"

namespace hfb::hsa {

// One end of a transfer, as GPUs address it.
struct Place {
  Rows rows;
  HsaDevice* gpu = nullptr;       // one that reaches it, its owner if that does; null for the host's, which all reach
  std::vector<HsaDevice*> users;  // all that do, or empty if ROCr must be asked

  Place at(const Piece& piece) const { return {rows.at(piece), gpu, users}; }
  Result<bool> is_reached_by(const HsaDevice& device) const;
};

// Absent for what must be treated as ordinary host memory. That includes host memory which the program has had ROCr
// allocate or lock, since it need not be mapped for the GPU that would copy it.
// It fails for virtual memory to which no GPU has that access.
Result<std::optional<Place>> locate(const HsaDevice& device, const Rows& rows, Shape shape, Access access);

}  // namespace hfb::hsa
