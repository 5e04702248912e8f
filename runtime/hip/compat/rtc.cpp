// Finds AMD's hipRTC for the drop-ins. It is a compiler that makes no HIP call of its own, so it works beside us.

#include "runtime/base/attempt.h"
#include "runtime/base/settings.h"
#include "runtime/base/shared_library.h"
#include "runtime/hip/compat/hooks.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Result<SharedLibrary> open_rtc(int major) {
  const std::string name = concat("libhiprtc.so.", major);
  const Result<SharedLibrary> by_name = SharedLibrary::open(name);
  if (by_name) return by_name;
  for (const std::string& root : {setting("ROCM_PATH").value_or(""), std::string("/opt/rocm")}) {
    if (root.empty()) continue;
    if (auto in_rocm = SharedLibrary::open(concat(root, "/lib/", name))) return in_rocm;
  }
  return fail(
      Errc::unsupported, "it needs AMD's ", name, ", which could not be opened\n  ", by_name.error().message,
      "\n  Install it, or set ROCM_PATH to the ROCm ", major, " that has it.",
      major == 5 ? " Debian's HIP 5.2 has none: its hipRTC is part of the library that hip-fatbin replaces." : "");
}

}  // namespace

// As with AMD's, hipRTC leaves HIP's last error alone.
hfb_any_function* __hfb_find_rtc_function(int major, const char* name) {
  hfb_any_function* function = nullptr;
  const Status status = guarded([&]() -> Status {
    HFB_TRY(const SharedLibrary library, open_rtc(major));
    return library.bind(function, name);
  });
  if (!status) attempt(name, [&] { explain(name, status.error()); });
  return function;
}
