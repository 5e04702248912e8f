// The process that compiles for libhip_fatbin_rtc, with the machinery of `cc`.
#pragma once

#include "runtime/base/result.h"

namespace hfb::tool::rtc {

// Reads one job from the standard input, and writes its product to the standard output.
Status serve();

}  // namespace hfb::tool::rtc
