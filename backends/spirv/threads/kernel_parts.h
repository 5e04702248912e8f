// Prepares the functions of one kernel for being cut into regions.
#pragma once

#include "backends/spirv/threads/analysis.h"

namespace hfb::spirv {

struct KernelParts {
  // Copies of the resumable functions that the kernel reaches, callees first and the kernel last.
  std::vector<Function> functions;
  std::unordered_map<Id, Id> copied_parameters;  // by the variable that has the copy
};

// A kernel that only wraps a function takes that function's code. A struct that is passed by value gets a variable for
// its copy, since no call will make one.
KernelParts gather_parts(const Function& kernel, const ThreadAnalysis& analysis, Editor& editor);

}  // namespace hfb::spirv
