// A SPIR-V module taken apart into its sections, so that it can be read, edited and put together again.
#pragma once

#include <cstdint>
#include <optional>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <string_view>
#include <vector>
#include "runtime/base/bytes.h"

namespace hfb::spirv {

using Word = std::uint32_t;
using Words = std::vector<Word>;
using Id = Word;  // 0 names nothing

struct Header {
  Word magic;
  Word version;
  Word generator;
  Id bound;  // above every id in use
  Word schema;
};

constexpr Word version_word(Word major, Word minor) { return major << 16 | minor << 8; }

// One that was parsed has every operand that its opcode requires, so those can be indexed without a check. What an id
// among them refers to is not checked.
struct Instruction {
  spv::Op op;
  Words operands;  // result type and result included

  // 0 if it has none.
  Id result() const;

  // The string that starts at an operand. It borrows the operands.
  std::string_view text(std::size_t first) const;

  bool decorates_with(spv::Decoration decoration) const { return op == spv::OpDecorate && operands[1] == decoration; }
};

using Instructions = std::vector<Instruction>;

struct Function {
  Instruction definition;
  Instructions parameters;
  Instructions body;  // from the first label, without OpFunctionEnd; empty if the function is imported

  Id id() const { return definition.operands[1]; }
};

// It owns its words. Every entry point names a function that has a body.
struct Module {
  Header header;
  Instructions capabilities;
  Instructions extensions;
  Instructions imports;  // with the memory model
  Instructions entry_points;
  Instructions execution_modes;
  Instructions debug;
  Instructions annotations;
  Instructions globals;  // types, constants and variables
  std::vector<Function> functions;
};

// `bytes` is exactly the module, at any alignment. Broken structure is Errc::damaged, and SPIR-V that is not for
// 64-bit compute kernels is Errc::image_rejected. This is not a validator: the driver still judges the code.
Result<Module> parse(Bytes bytes);

// Fails if an edit has made an instruction longer than the format allows.
Result<Words> encode(const Module& module);

// `text` as a string operand.
void append_text(Words& operands, std::string_view text);

// Which operands a SPIR-V instruction has, from the grammar files of SPIRV-Headers.
//
// A shape has one letter for each operand: t result type, r result, i any other id, s string, l any other literal or
// enumerant. A letter may be followed by ? (optional) or * (any number). The parameters of an enumerant and the cases
// of a switch count as literals: the ids among them are scopes, labels and the like, and never addresses.
//
// Absent for an opcode that is newer than the headers.
std::optional<std::string_view> core_shape(std::uint32_t opcode);

// The same for the operands that follow the number of an OpenCL.std instruction.
std::optional<std::string_view> opencl_shape(std::uint32_t number);

}  // namespace hfb::spirv
