// The calls that exports.txt marks as unsupported. They exist so that a program which imports them still starts.

#include "runtime/hip/entry.h"

using namespace hfb;
using namespace hfb::hip;

namespace {

hipError_t refuse(const char* call) {
  return entry(call, [] { return Status(fail(Errc::unsupported, "hip-fatbin does not support this call")); });
}

}  // namespace

// The caller clears its own arguments, so one signature does for all. The label keeps it apart from the header's.
#define HFB_UNSUPPORTED(name)                                \
  HFB_EXPORT hipError_t unsupported_##name() __asm__(#name); \
  hipError_t unsupported_##name() { return refuse(#name); }
#include "unsupported_calls.inc"
