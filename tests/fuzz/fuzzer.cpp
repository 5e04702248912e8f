// libFuzzer's entry point. FUZZ_TARGET names the target.
#include <cstdlib>

#include "runtime/base/settings.h"
#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static hfb::fuzz::Target* const target = hfb::fuzz::find_target(hfb::setting("FUZZ_TARGET").value_or(""));
  if (!target) std::abort();
  target(std::as_bytes(std::span(data, size)));
  return 0;
}
