// Spells out, in plain arithmetic, the integer operations of LLVM that do not reach a driver intact.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/result.h"

namespace hfb::tool::cc {

// These are: bit reversal, three-way comparison and arithmetic that reports overflow; the other intrinsics on integers
// of odd widths; division beyond 64 bits; and whatever packs a vector's lanes into bits. The code that replaces them
// may itself use odd widths.
Result<std::string> expand_operations(std::string_view module);

}  // namespace hfb::tool::cc
