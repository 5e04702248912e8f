// Checks and repairs on a module in LLVM's text form, just before it becomes SPIR-V.
#pragma once

#include <string>
#include <string_view>

#include "runtime/base/result.h"

namespace hfb::tool::cc {

// SPIR-V has no link step, so an undefined function or variable would otherwise come to light only on the device.
Status check_all_defined(std::string_view module);

// Refuses what LLVM's own SPIR-V backend is known to get wrong.
Status check_for_spirv_backend(std::string_view module, int version);

// SPIR-V has no inline assembly. An empty statement with no result only steers the optimiser, which is done by now, so
// it is dropped. Any other is refused.
Result<std::string> drop_empty_assembly(std::string_view module);

// Makes zeros of the undefined elements of constants. The SPIR-V back end crashes on such padding in a struct, and an
// undefined lane would spoil the whole of an integer that a vector is packed into.
std::string zero_undefined_elements(std::string_view module);

// Spells out, in plain arithmetic, the integer operations of LLVM that do not reach a driver intact.
// These are: bit reversal, three-way comparison and arithmetic that reports overflow; the other intrinsics on integers
// of odd widths; division beyond 64 bits; and whatever packs a vector's lanes into bits. The code that replaces them
// may itself use odd widths. It also spells out tests of a float's class, which the translator gets wrong for
// denormals.
Result<std::string> expand_operations(std::string_view module);

// SPIR-V has integers of 8, 16, 32 and 64 bits. LLVM makes others from ordinary code: 2 bits for `switch (x & 3)`, 24
// for a copy of three bytes, 33 for the sum of a loop's counter, 96 for a run of bit fields. Its own back ends cope,
// but the translator refuses them, and the SPIR-V back end rounds the width up and so computes or stores something
// else.
//
// This rewrites a module that has been through expand_operations to use only SPIR-V's widths, or names what it cannot.
Result<std::string> legalize_widths(std::string_view module);

// The translator rejects arrays of no elements, which is what `extern __shared__ T a[]` declares. They get one. It
// also rejects clang's list of the kernels that the host uses, which is emptied, and LLVM's of `used` functions, which
// is dropped.
std::string repair_for_translator(std::string_view module);

}  // namespace hfb::tool::cc
