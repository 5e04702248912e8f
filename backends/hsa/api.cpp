#include "backends/hsa/api.h"

#include <memory>

#include "runtime/forward/rocm_library.h"

namespace hfb::hsa {

constinit std::atomic<const Api*> loaded_api = nullptr;

Status load_api() {
  if (loaded_api) return {};
  HFB_TRY(const SharedLibrary library, forward::open_rocm_library("hsa-runtime64", 1));
  auto table = std::make_unique<Api>();
#define HFB_BIND(name) HFB_CHECK(library.bind(table->name, "hsa_" #name));
  HFB_HSA_FUNCTIONS(HFB_BIND)
#undef HFB_BIND
  const Api* none = nullptr;
  if (loaded_api.compare_exchange_strong(none, table.get())) std::ignore = table.release();
  return {};
}

std::string status_name(hsa_status_t status) {
  const char* text = nullptr;
  if (api().status_string(status, &text) != HSA_STATUS_SUCCESS || !text) return concat("status ", hex(status));
  return std::string(split(text, ':').front());
}

Status check(hsa_status_t status, std::string_view doing) {
  if (status == HSA_STATUS_SUCCESS) return {};
  const bool exhausted = status == HSA_STATUS_ERROR_OUT_OF_RESOURCES || status == HSA_STATUS_ERROR_INVALID_ALLOCATION;
  return fail(exhausted ? Errc::out_of_memory : Errc::driver, "ROCr failed to ", doing, " (", status_name(status), ")");
}

}  // namespace hfb::hsa
