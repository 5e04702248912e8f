#include "backends/hsa/backend.h"
#include "backends/level_zero/backend.h"
#include "backends/opencl/backend.h"

namespace hfb {

std::span<const BackendEntry> backend_list() {
  static constexpr BackendEntry kBackends[] = {
      {"hsa", hsa::open_backend},
      {"level-zero", level_zero::open_backend, level_zero::load_foreign},
      {"opencl", opencl::open_backend},
  };
  return kBackends;
}

}  // namespace hfb
