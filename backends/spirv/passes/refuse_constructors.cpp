// With -fgpu-allow-device-init, clang gives constructors a calling convention that only AMD targets have, so the build
// fails before there is any SPIR-V. Should another tool get them through, no driver would run them, and kernels would
// silently see unconstructed variables.
#include "backends/spirv/passes.h"
#include "runtime/format/spirv/interface.h"

namespace hfb::spirv {

Status refuse_constructors(Module& module) {
  for (const auto& [id, name] : read_names(module)) {
    if (name != "llvm.global_ctors" && name != "llvm.global_dtors") continue;
    return fail(Errc::image_rejected,
                "has device constructors or destructors (-fgpu-allow-device-init), which only AMD targets can run");
  }
  return {};
}

}  // namespace hfb::spirv
