// SPIRV-Tools, as an independent writer and judge of modules.
#pragma once

#include <string>

#include "runtime/format/spirv/module.h"

namespace hfb::test {

// The parts of a module in assembly. The capabilities of HIP code and a few types are there already: %void, %bool,
// %u8, %u32, %u64, %global_u32, %zero, %one, and the instruction set %cl.
struct Assembly {
  std::string preamble;  // more capabilities, and extensions
  std::string head;      // entry points, names and decorations
  std::string body;      // types, variables and functions
};

// Throws if the text is not assembly.
spirv::Words assemble(const Assembly& assembly);

// With names for ids where the module has them.
std::string disassemble(const spirv::Words& words);

// What the validator objects to. Empty for a valid module.
std::string objections_to(const spirv::Words& words);

inline Bytes bytes_in(const spirv::Words& words) { return std::as_bytes(std::span(words)); }

// A module that gives every pass something to do.
spirv::Words busy_module();

}  // namespace hfb::test
