#include "backends/level_zero/backend.h"

namespace hfb {
namespace {

Result<std::unique_ptr<Backend>> refuse_hsa() { return fail(Errc::no_device, "HSA does not exist on Windows"); }

Result<std::unique_ptr<Backend>> refuse_opencl() {
  return fail(Errc::no_device, "the Windows build has no OpenCL backend");
}

}  // namespace

std::span<const BackendEntry> backend_list() {
  static constexpr BackendEntry kBackends[] = {
      {"hsa", refuse_hsa},
      {"level-zero", level_zero::open_backend, level_zero::open_backend_in, level_zero::load_foreign},
      {"opencl", refuse_opencl},
  };
  return kBackends;
}

}  // namespace hfb
