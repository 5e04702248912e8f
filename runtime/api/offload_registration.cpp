// OpenMP's and SYCL's registration calls. They are recorded, and always passed on: the vendor's runtime runs that code.

#include "runtime/base/attempt.h"
#include "runtime/forward/offload.h"
#include "runtime/hip/entry.h"
#include "runtime/registry/registry.h"

using namespace hfb;
using namespace hfb::forward;

namespace {

// A program that only lists or loads its images needs no vendor's runtime, so the lack of one is no error.
void add(const char* call, OffloadKind kind, Registration registration) {
  if (registration.descriptor) attempt(call, [&] { registry().add_descriptor(registration.descriptor, kind); });
  pass_on_registration(kind, registration);
}

void remove(const char* call, OffloadKind kind, Registration registration) {
  attempt(call, [&] { registry().remove_descriptor(registration.descriptor); });
  pass_on_unregistration(kind, registration);
}

}  // namespace

HFB_EXPORT void __tgt_register_lib(const void* descriptor) { add(__func__, OffloadKind::openmp, {descriptor}); }
HFB_EXPORT void __tgt_unregister_lib(const void* descriptor) { remove(__func__, OffloadKind::openmp, {descriptor}); }

HFB_EXPORT void __sycl_register_lib(const void* descriptor, std::size_t size) {
  add(__func__, OffloadKind::sycl, {descriptor, size});
}

HFB_EXPORT void __sycl_unregister_lib(const void* descriptor, std::size_t size) {
  remove(__func__, OffloadKind::sycl, {descriptor, size});
}
