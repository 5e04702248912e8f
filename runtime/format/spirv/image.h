// A SPIR-V module as bytes: five header words, then instructions that each start with their length and opcode.
#pragma once

#include "runtime/base/bytes.h"

namespace hfb {

bool is_spirv(Bytes bytes);

// The size of the module that starts `bytes`, which may go on past it. SPIR-V states no length, so this walks to the
// end of the last function.
Result<std::uint64_t> measure_spirv(Bytes bytes);

}  // namespace hfb
