// SPIR-V has integers of 8, 16, 32 and 64 bits. LLVM makes others from ordinary code: 2 bits for `switch (x & 3)`, 24
// for a copy of three bytes, 33 for the sum of a loop's counter, 96 for a run of bit fields. Its own back ends cope,
// but the translator refuses them, and the SPIR-V back end rounds the width up and so computes or stores something
// else.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/result.h"

namespace hfb::tool::cc {

// Rewrites a module that has been through expand_operations to use only SPIR-V's widths, or names what it cannot.
Result<std::string> legalize_widths(std::string_view module);

}  // namespace hfb::tool::cc
