// The CPU, through any OpenCL driver that takes SPIR-V.
#pragma once

#include "runtime/device/backend.h"

namespace hfb::opencl {

// It has one device, since further drivers would drive the same cores. The error says why each was passed over.
Result<std::unique_ptr<Backend>> open_backend();
Result<std::unique_ptr<Backend>> open_backend_in(const NativeContext& context);

}  // namespace hfb::opencl
