// What an AMD code object defines: its kernels, its variables and its constructors.
#pragma once

#include "runtime/format/amdgpu/code_object_metadata.h"
#include "runtime/format/image_symbols.h"

namespace hfb {

// The part of image_symbols.h that reads AMD code objects.
Result<std::vector<KernelSummary>> code_object_kernels(Bytes image);
Result<std::vector<VariableSummary>> code_object_variables(Bytes image);

struct Constructor {
  const KernelEntry* kernel;

  // Its descriptor lies this far from that of `anchor`, which is a kernel that the driver can find.
  const KernelEntry* anchor;
  std::int64_t distance = 0;
};

// Which kernels to run, and in what order, so that each device constructor runs once. It borrows `kernels`, which is
// the code object's metadata.
//
// `amdgcn.device.init` calls every entry of .init_array as a function. With -fgpu-allow-device-init, though, clang
// makes each file's initialiser a kernel, which ends the wave where a function would return, and so the files after the
// first are never reached. Those kernels have to be dispatched one by one. Their symbols are local, so no driver finds
// them.
Result<std::vector<Constructor>> plan_constructors(Bytes code_object, std::span<const KernelEntry> kernels);

}  // namespace hfb
