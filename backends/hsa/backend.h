// AMD GPUs, through ROCr.
#pragma once

#include "runtime/device/backend.h"

namespace hfb::hsa {

Result<std::unique_ptr<Backend>> open_backend();

}  // namespace hfb::hsa
