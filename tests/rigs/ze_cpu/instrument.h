// Makes kernels on the CPU treat memory as a card does.
#pragma once

#include "runtime/format/spirv/module.h"

namespace hfb::ze_cpu {

// The result takes pointers that carry kDeviceTag. Unless the chip allows it, an atomic on the driver's host memory is
// noted for host_atomic_was_tried(). Unless `rounds_correctly`, it divides as Intel's compiler does, by a reciprocal.
Result<spirv::Words> instrument(Bytes module, bool rounds_correctly);

}  // namespace hfb::ze_cpu
