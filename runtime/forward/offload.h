// Passes OpenMP's and SYCL's registrations on to the vendor's runtime, with real images in place of pack references.
#pragma once

#include "runtime/format/image.h"

namespace hfb::forward {

// The arguments of a registration call.
struct Registration {
  const void* descriptor;
  std::size_t size = 0;  // LLVM's own SYCL runtime takes this too; for any other it is whatever the register held
};

// `kind` is openmp or sycl. They are safe from any thread, and throw only what the vendor throws.
//
// With no runtime in the process, the first returns false. The registration is then passed on ahead of the first one
// that finds a runtime.
bool pass_on_registration(OffloadKind kind, Registration registration);
void pass_on_unregistration(OffloadKind kind, Registration registration);

}  // namespace hfb::forward
