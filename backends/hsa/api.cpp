#include "backends/hsa/api.h"

#include "runtime/forward/rocm_library.h"

namespace hfb::hsa {

Status Api::bind(const SharedLibrary& library) {
#define HFB_BIND(name) HFB_CHECK(library.bind(name, "hsa_" #name));
  HFB_HSA_FUNCTIONS(HFB_BIND)
#undef HFB_BIND
#define HFB_BIND(name, ...) library.bind_optional(name, "hsa_" #name);
  HFB_HSA_NEWER_FUNCTIONS(HFB_BIND)
#undef HFB_BIND
  return {};
}

Status load_api() { return fill_function_table<Api>(forward::open_rocm_library("hsa-runtime64", 1)); }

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
