// A kernel's arguments, laid out as the members of one C struct.
#pragma once

#include "runtime/device/module.h"
#include "runtime/format/spirv/interface.h"

namespace hfb::spirv {

// The most that Intel's compiler lets a kernel's parameters add up to. One kernel above it fails its whole module.
inline constexpr std::uint32_t kLargestDirectArguments = 2048;

// The parameters that the source declares, so without the one for dynamic shared memory.
std::vector<Parameter> source_parameters(const Signature& signature);

// The size of the struct, if it is too large to be passed directly, and otherwise 0. On a GPU, such a kernel takes a
// pointer to the struct in place of the parameters that the source declares.
std::uint32_t argument_block_size(const Signature& signature);

}  // namespace hfb::spirv
