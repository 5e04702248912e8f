#include "backends/hsa/backend.h"
#include "backends/level_zero/backend.h"
#include "backends/opencl/backend.h"

namespace hfb {
namespace {

Result<std::unique_ptr<Backend>> left_out() {
  return fail(Errc::no_device, "hip-fatbin was built without this backend");
}

}  // namespace

std::span<const BackendEntry> backend_list() {
  static constexpr BackendEntry kBackends[] = {
      {"hsa", HFB_WITH_HSA ? hsa::open_backend : left_out, nullptr, nullptr,
       HFB_WITH_HSA ? hsa::expected_targets : nullptr},
      {"level-zero", HFB_WITH_LEVEL_ZERO ? level_zero::open_backend : left_out,
       HFB_WITH_LEVEL_ZERO ? level_zero::open_backend_in : nullptr,
       HFB_WITH_LEVEL_ZERO ? level_zero::load_foreign : nullptr},
      {"opencl", HFB_WITH_OPENCL ? opencl::open_backend : left_out,
       HFB_WITH_OPENCL ? opencl::open_backend_in : nullptr},
  };
  return kBackends;
}

}  // namespace hfb
