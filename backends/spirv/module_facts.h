// What is looked up in a module, gathered once for all its kernels.
#pragma once

#include <map>

#include "backends/spirv/editor.h"
#include "runtime/format/spirv/types.h"

namespace hfb::spirv {

bool has_result_type(const Instruction& instruction);

// Whether the result is its first input, moved or cast.
bool derives_pointer(spv::Op op);

// The call, if the function is one block that ends with its only call. The translator wraps each kernel so.
const Instruction* wrapped_call(const Function& function);

bool is_block_barrier(const Instruction& instruction, const Types& types);
bool is_subgroup_builtin(Word builtin);
bool is_shared_variable(const Instruction& global);

struct ModuleFacts {
  explicit ModuleFacts(const Module& module);

  // The operands of a branch that are labels. None for any other instruction.
  std::vector<std::size_t> targets_of(const Instruction& branch) const;

  std::span<const Instruction> decorations_of(Id id) const;
  std::optional<Layout> pointee_layout(Id pointer_type) const;

  Types types;
  Id opencl_set;
  std::unordered_map<Id, Id> value_types;  // of the values that functions define
  std::unordered_map<Id, Instructions> decorations;
  std::unordered_set<Id> truths;  // the constants that are true
};

// What a function may do, itself or through those that it calls.
struct FunctionTraits {
  explicit FunctionTraits(Module& module);  // which is only read

  // Those that hold a double in a value, be it only to copy it.
  std::unordered_set<Id> use_doubles;

  // Those that may reach memory which is neither a variable nor behind one of their pointer parameters.
  std::unordered_set<Id> follow_pointers;
};

// The bytes of static shared memory that each kernel reaches, by its name, for the kernels that reach any.
std::map<std::string, std::uint32_t, std::less<>> count_static_shared(Module& module);  // which is only read

}  // namespace hfb::spirv
