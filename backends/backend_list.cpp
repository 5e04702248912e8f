#include "backends/hsa/backend.h"

namespace hfb {

std::span<const BackendEntry> backend_list() {
  static constexpr BackendEntry kBackends[] = {
      {"hsa", hsa::open_backend},
  };
  return kBackends;
}

}  // namespace hfb
