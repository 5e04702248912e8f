// Vendor libraries, opened on demand.
#pragma once

#include <string>

#include "runtime/base/result.h"

namespace hfb {

// It is never closed: the library's threads and exit handlers may outlive any owner.
class SharedLibrary {
 public:
  static Result<SharedLibrary> open(const std::string& name);

  // Sets `function` to null if the library lacks it.
  template <class Function>
  void bind_optional(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(find(symbol));
  }

  template <class Function>
  Status bind(Function*& function, const char* symbol) const {
    bind_optional(function, symbol);
    if (!function) return fail(Errc::driver, name_, " is too old: it lacks ", symbol);
    return {};
  }

 private:
  struct Handle;
  SharedLibrary(Handle* handle, std::string name) : handle_(handle), name_(std::move(name)) {}
  void* find(const char* symbol) const;

  Handle* handle_;
  std::string name_;
};

}  // namespace hfb
