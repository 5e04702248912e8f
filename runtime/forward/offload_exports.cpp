// The shim's OpenMP and SYCL entry points.

#include "hip_fatbin.h"
#include "runtime/forward/offload.h"
#include "runtime/forward/relay.h"

using namespace hfb;
using namespace hfb::forward;

namespace {

void add(OffloadKind kind, const char* model, Registration registration) {
  if (!pass_on_registration(kind, registration)) report_no_runtime(model, registration.descriptor);
}

}  // namespace

extern "C" {

HFB_API void __tgt_register_lib(const void* descriptor) { add(OffloadKind::openmp, "OpenMP", {descriptor}); }

HFB_API void __tgt_unregister_lib(const void* descriptor) { pass_on_unregistration(OffloadKind::openmp, {descriptor}); }

HFB_API void __sycl_register_lib(const void* descriptor, std::size_t size) {
  add(OffloadKind::sycl, "SYCL", {descriptor, size});
}

HFB_API void __sycl_unregister_lib(const void* descriptor, std::size_t size) {
  pass_on_unregistration(OffloadKind::sycl, {descriptor, size});
}
}
