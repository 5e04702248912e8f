// The edits that several passes need.
#pragma once

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "runtime/format/spirv/module.h"

namespace hfb::spirv {

// It borrows the module for one pass. Adding a global invalidates references to the others.
class Editor {
 public:
  explicit Editor(Module& module);

  Id new_id() { return module_.header.bound++; }

  // Each finds the type or declares it. `operands` leaves out the result.
  Id type(spv::Op op, const Words& operands);
  Id integer_type(Word bits);
  Id pointer_type(spv::StorageClass storage, Id pointee) { return type(spv::OpTypePointer, {storage, pointee}); }

  // Declares a constant or a variable. `operands` follows the result.
  Id add_global(spv::Op op, Id type, const Words& operands);

  // An integer of 8, 32 or 64 bits. Each value is declared once by this editor.
  Id constant(Word bits, std::uint64_t value);

  void require(spv::Capability capability);

  // Appends an instruction that has a result, and returns that.
  Id compute(Instructions& code, spv::Op op, Id type, Words inputs);

  // Gives a function one more, after the others.
  Id add_parameter(Function& function, Id type);

  // Gives a function the type that its parameters now spell.
  void update_type(Function& function);

 private:
  Module& module_;
  std::map<std::pair<spv::Op, Words>, Id> types_;
  std::map<std::pair<Word, std::uint64_t>, Id> constants_;
};

// The functions that are entry points.
std::unordered_set<Id> kernel_ids(const Module& module);

// For each id, those that follow from it: a function's callers, say.
using Edges = std::unordered_map<Id, std::vector<Id>>;

// The functions that call each function directly.
Edges find_callers(const Module& module);

// Whether there is a pointer to any of these functions.
bool takes_address_of(const Module& module, const std::unordered_set<Id>& functions);

bool has_instruction(const Module& module, const auto& is_one) {
  return std::ranges::any_of(module.functions,
                             [&](const Function& function) { return std::ranges::any_of(function.body, is_one); });
}

// Extends a set by all that follows from its members, directly or not.
void spread(std::unordered_set<Id>& ids, const Edges& edges);

// The id of the OpenCL.std instruction set, or 0.
Id opencl_instruction_set(const Module& module);

// Inserts code where it runs first, which is after the function's variables.
void prepend(Function& function, const Instructions& code);

// Gives an integer, or a vector of them, a second id. Translators make OpCopyObject a variable, even inside a loop.
inline Instruction alias(Id type, Id result, Id value) { return {spv::OpBitwiseOr, {type, result, value, value}}; }

// Removes every name and decoration of these ids.
void strip_annotations(Module& module, const std::unordered_set<Id>& ids);

void export_as(Module& module, Id id, std::string_view name);

// A compiler refuses a whole module for one function that it cannot build, even if nothing would call it. Such
// functions lose their code and stop being kernels. Their ids stay, for debug information and tables of functions to
// refer to. `ids` includes every caller of its members.
void drop_functions(Module& module, const std::unordered_set<Id>& ids);

// From SPIR-V 1.4 on, an entry point lists all the global variables that it may use.
void list_in_interface(const Module& module, Instruction& entry_point, std::span<const Id> variables);

// Calls `visit` on each id that `instruction` reads. Returns false if the grammar does not know the instruction.
bool visit_inputs(Instruction& instruction, Id opencl_set, const auto& visit) {
  std::optional<std::string_view> shape = core_shape(instruction.op);
  std::size_t at = 0;
  if (instruction.op == spv::OpExtInst) {
    // Other sets hold debug information, which may go on describing the original variable.
    if (instruction.operands[2] != opencl_set) return true;
    shape = opencl_shape(instruction.operands[3]);
    at = 4;
  }
  if (!shape) return false;
  char previous = 0;
  for (const char letter : *shape) {
    const std::size_t count = letter == '*' ? instruction.operands.size() : letter == '?' ? 0 : 1;
    const char kind = letter == '*' ? previous : letter;
    if (kind == 's') break;
    for (const std::size_t end = std::min(at + count, instruction.operands.size()); at < end; ++at) {
      if (kind == 'i') visit(instruction.operands[at]);
    }
    previous = letter;
  }
  return true;
}

}  // namespace hfb::spirv
