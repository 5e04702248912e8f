// Running the cases of a program that was built on harness.h.
#pragma once

#include "tests/support/backends.h"
#include "tests/support/stacks.h"

namespace hfb::test {

// Compiles all the cases with `hip-fatbin cc` and these flags, and returns the program.
Path build_cases(const TempDir& folder, const Command& flags);

// As "Group.Name".
std::vector<std::string> list_cases(const Path& program);

Outcome run_case(const Path& program, TestBackend backend, const std::string& name);
// On one ROCr. `machine` has further settings of the simulator.
Outcome run_case(const Path& program, Stack stack, const std::string& name, Environment machine = {});

}  // namespace hfb::test
