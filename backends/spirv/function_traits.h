// What a function may do, itself or through those that it calls.
#pragma once

#include "backends/spirv/editor.h"

namespace hfb::spirv {

struct FunctionTraits {
  explicit FunctionTraits(Module& module);  // which is only read

  // Those that hold a double in a value, be it only to copy it.
  std::unordered_set<Id> use_doubles;

  // Those that may reach memory which is neither a variable nor behind one of their pointer parameters.
  std::unordered_set<Id> follow_pointers;
};

}  // namespace hfb::spirv
