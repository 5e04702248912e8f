// Which kernels to run so that each of a code object's device constructors runs once.
//
// `amdgcn.device.init` calls every entry of .init_array as a function. With -fgpu-allow-device-init, though, clang
// makes each file's initialiser a kernel, which ends the wave where a function would return, and so the files after the
// first are never reached. Those kernels have to be dispatched one by one. Their symbols are local, so no driver finds
// them.
#pragma once

#include <span>

#include "runtime/format/amdgpu/code_object_metadata.h"

namespace hfb {

struct Constructor {
  const KernelMetadata* kernel;

  // Its descriptor lies this far from that of `anchor`, which is a kernel that the driver can find.
  const KernelMetadata* anchor;
  std::int64_t distance = 0;
};

// In the order to run them. It borrows `kernels`, which is the code object's metadata.
Result<std::vector<Constructor>> plan_constructors(Bytes code_object, std::span<const KernelMetadata> kernels);

}  // namespace hfb
