// The edits that several passes need.
#pragma once

#include <map>
#include <unordered_set>

#include "runtime/format/spirv_module.h"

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

  void require(spv::Capability capability);

  // Gives a function the type that its parameters now spell.
  void update_type(Function& function);

 private:
  Module& module_;
  std::map<std::pair<spv::Op, Words>, Id> types_;
};

// The functions that are entry points.
std::unordered_set<Id> kernel_ids(const Module& module);

// The id of the OpenCL.std instruction set, or 0.
Id opencl_instruction_set(const Module& module);

// Inserts code where it runs first, which is after the function's variables.
void prepend(Function& function, const Instructions& code);

// Removes every name and decoration of these ids.
void strip_annotations(Module& module, const std::unordered_set<Id>& ids);

// From SPIR-V 1.4 on, an entry point lists all the global variables that it may use.
void list_in_interface(const Module& module, Instruction& entry_point, std::span<const Id> variables);

}  // namespace hfb::spirv
