// The little x86-64 code that a wrapped object needs: functions that test a guard word and make a series of calls.
#pragma once

#include <variant>

#include "tools/wrap/object.h"

namespace hfb::tool {

// Stands for the guard word's value among a call's arguments.
struct GuardValue {};

// A Place is passed as its address.
using CallArgument = std::variant<std::uint64_t, Place, GuardValue>;

// Appends one function to a section, in the calling convention that goes with the object's format.
class GuardedFunction {
 public:
  enum class RunsIf { unset, set };

  GuardedFunction(Object& object, ObjectSection& code, Place guard, RunsIf condition);

  // At most ten arguments.
  void call(const std::string& function, const std::vector<CallArgument>& arguments);

  void set_guard_to_result();
  void set_guard(bool is_set);

  // Returns the function's address.
  Place finish();

 private:
  void emit(std::initializer_list<std::uint8_t> bytes);
  void emit_reference(RelocationKind kind, const Place& target);
  void load(std::uint8_t target, const CallArgument& argument);
  void leave();

  Object& object_;
  ObjectSection& code_;
  Place guard_;
  Place start_;
};

// Tells Windows how to walk the stack through every function of a COFF object. Call it after the last.
void add_unwind_tables(Object& object);

}  // namespace hfb::tool
