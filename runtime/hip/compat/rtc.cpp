// Finds AMD's hipRTC for the drop-ins. It is a compiler that imports no HIP call, so it works beside us.

#include "runtime/base/attempt.h"
#include "runtime/core/drop_in_hooks.h"
#include "runtime/forward/rocm_library.h"
#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

Result<SharedLibrary> open_rtc(int major) {
  Result<SharedLibrary> opened = forward::open_rocm_library("hiprtc", major);
  if (opened) return opened;
  return fail(
      Errc::unsupported, "it needs AMD's libhiprtc.so.", major, ", which could not be opened\n  ",
      opened.error().message,
      major == 5 ? "\n  Debian's HIP 5.2 has none: its hipRTC is part of the library that hip-fatbin replaces." : "");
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
