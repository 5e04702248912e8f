// The C API's calls about the library itself and about what it has loaded.

#include "hip_fatbin.h"
#include "runtime/api/api_entry.h"
#include "runtime/base/counters.h"
#include "runtime/core/launch.h"

using namespace hfb;
using namespace hfb::hip;

const char* hfb_version() { return HFB_VERSION; }

const char* hfb_last_error() {
  const char* text = "no host memory";
  std::ignore = guarded([&] { return store(&text, thread_state().explanation.c_str()); });
  return text;
}

hfb_status hfb_get_counters(hfb_counters* out) {
  return api_entry(__func__, [&] {
    const Counters& totals = counters();
    return store_sized(out, {0, totals.register_calls, totals.fat_binaries_registered, totals.fat_binaries_unregistered,
                             totals.modules_loaded, totals.modules_built, totals.bytes_mapped, totals.bytes_copied});
  });
}

hfb_status hfb_get_kernel_image(const void* kernel, int device, hfb_loaded_image* out) {
  return api_entry(__func__, [&](Session& session) -> Status {
    HFB_TRY(const Context* context, session.context(device));
    HFB_TRY(const Loaded<Kernel*> found, find_kernel(session, kernel, context->device()));
    return store_sized(out, to_api(*found.image, session));
  });
}
