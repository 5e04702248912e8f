// AMD GPUs, through ROCr.
#pragma once

#include "runtime/device/backend.h"

namespace hfb::hsa {

Result<std::unique_ptr<Backend>> open_backend();

// The GPUs that the kernel driver lists, and their generic families. What ROCr makes of them can differ.
std::vector<TargetId> expected_targets();

}  // namespace hfb::hsa
