// Which operands a SPIR-V instruction has, from the grammar files of SPIRV-Headers.
//
// A shape has one letter for each operand: t result type, r result, i any other id, s string, l any other literal or
// enumerant. A letter may be followed by ? (optional) or * (any number). The parameters of an enumerant and the cases
// of a switch count as literals: the ids among them are scopes, labels and the like, and never addresses.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace hfb::spirv {

// Absent for an opcode that is newer than the headers.
std::optional<std::string_view> core_shape(std::uint32_t opcode);

// The same for the operands that follow the number of an OpenCL.std instruction.
std::optional<std::string_view> opencl_shape(std::uint32_t number);

}  // namespace hfb::spirv
