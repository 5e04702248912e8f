// What the host sees of a SPIR-V module: its kernels' signatures and its variables.
#pragma once

#include <map>

#include "runtime/format/spirv/module.h"

namespace hfb::spirv {

enum class ArgumentKind {
  value,           // a scalar, a vector or a struct
  pointer,         // to global memory
  dynamic_shared,  // sized by the launch, with no counterpart in the source
};

struct Argument {
  ArgumentKind kind;
  std::uint32_t size;
  std::uint32_t alignment;
};

struct Signature {
  std::vector<Argument> arguments;  // a dynamic_shared one can only be the last
  std::uint32_t subgroup_size = 0;  // 0 if the driver may choose

  bool takes_dynamic_shared() const {
    return !arguments.empty() && arguments.back().kind == ArgumentKind::dynamic_shared;
  }
};

struct Variable {
  Id id;
  std::uint64_t size;
  bool exported;
  bool is_inline;  // or of a template, so that other modules may define it too
};

using Signatures = std::map<std::string, Signature, std::less<>>;
using Variables = std::map<std::string, Variable, std::less<>>;

Result<Signatures> read_signatures(const Module& module);

// The variables in global memory that the source defined, without string literals and other data of the compiler's.
Result<Variables> read_variables(const Module& module);

// The name of each id that has one: its linkage name, or else its debug name. They borrow the module.
std::map<Id, std::string_view> read_names(const Module& module);

}  // namespace hfb::spirv
