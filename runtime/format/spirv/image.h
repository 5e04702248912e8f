// A SPIR-V module as bytes: five header words, then instructions that each start with their length and opcode.
#pragma once

#include "runtime/base/bytes.h"
#include "runtime/format/target_id.h"

namespace hfb {

// The low half of the header's generator word, by which compilers mark a module for amdgcnspirv.
inline constexpr std::uint16_t kAmdGeneratorVersion = 0xffff;

bool is_spirv(Bytes bytes);

// For a module that nothing else names a target for.
TargetId target_of_spirv(Bytes module);

// The size of the module that starts `bytes`, which may go on past it. SPIR-V states no length, so this walks to the
// end of the last function.
Result<std::uint64_t> measure_spirv(Bytes bytes);

}  // namespace hfb
