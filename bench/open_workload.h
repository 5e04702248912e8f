// A probe's hold on the generated library.
#pragma once

#include <dlfcn.h>

#include <memory>

#include "tests/runtime/libraries/check.h"

namespace hfb::bench {

// The library is linked to no runtime, so if it stayed open, the loader could finalise AMD's ahead of it.
class OpenWorkload {
 public:
  explicit OpenWorkload(const char* path) : library_(dlopen(path, RTLD_LAZY)) { check(library_ ? 0 : 1); }

  const void* kernel() const {
    return reinterpret_cast<const void* (*)(int)>(dlsym(library_.get(), "first_kernel_of"))(0);
  }

 private:
  struct Close {
    void operator()(void* library) const { dlclose(library); }
  };
  std::unique_ptr<void, Close> library_;
};

}  // namespace hfb::bench
