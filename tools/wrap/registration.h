// Fills an object with images and the code that registers them.
//
// Registration happens once in two senses. The object's sections are one COMDAT group, named after their content or by
// the user, so a linker keeps one copy however often it meets the object. And the constructor tests a guard word, as
// a compiler's does. Every symbol is hidden, so each shared library that links the object registers its own.
#pragma once

#include "tools/support/input_images.h"
#include "tools/wrap/object.h"

namespace hfb::tool {

struct WrapOptions {
  std::vector<std::string> inputs;
  std::string output;
  std::string kind = "hip";
  std::string format = "elf";
  std::string name;
  std::string prefix;
  std::string entries_section = "llvm_offload_entries";
  bool compress = false;
};

Status wrap_for_hip(Object& object, const InputImages& inputs, const WrapOptions& options);

// The entries are the host compiler's: the linker gathers their section from every object of the module.
void wrap_for_openmp(Object& object, const InputImages& inputs, const std::string& entries);

}  // namespace hfb::tool
