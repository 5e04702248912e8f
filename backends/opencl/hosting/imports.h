// Changes which functions one loaded library calls, and leaves the rest of the process as it is.
#pragma once

#include <initializer_list>
#include <string_view>

#include "runtime/base/result.h"

struct link_map;

namespace hfb::opencl {

struct Import {
  template <class Function>
  Import(std::string_view name, Function* replacement)
      : name(name), replacement(reinterpret_cast<void*>(replacement)) {}

  std::string_view name;
  void* replacement;  // it has the type of the function that it replaces, and stays loaded for good
};

// Null unless the address lies in a loaded library.
const link_map* library_at(const void* address);

// Rewrites the library's global offset table, as the dynamic loader would have if the replacements had come first. A
// name that the library does not import is skipped. Safe from any thread, and while the library runs.
Status rebind_imports(const link_map& library, std::initializer_list<Import> imports);

}  // namespace hfb::opencl
