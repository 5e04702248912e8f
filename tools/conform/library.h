// The library that clang built from kernels.hip, opened and closed for real. A step that fails ends the case.
#pragma once

#include <dlfcn.h>

#include "tools/conform/module.h"

namespace hfb::tool::conform {

// It stays open until `close`, or else until the process ends.
class Library {
 public:
  explicit Library(const Path& path) : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (!handle_) conclude(Verdict::wrong, dlerror());
  }

  int read_mark() const { return call("launch_read_mark"); }
  int count() const { return call("launch_count"); }
  void close() { dlclose(handle_); }

 private:
  int call(const char* launcher) const {
    const Cell cell;
    reinterpret_cast<void (*)(int*)>(dlsym(handle_, launcher))(cell.address());
    return cell.read();
  }

  void* handle_;
};

}  // namespace hfb::tool::conform
