// Running the cases of a program that was built on harness.h.
#pragma once

#include "tests/support/backends.h"

namespace hfb::test {

// As "Group.Name".
std::vector<std::string> list_cases(const Path& program);

Outcome run_case(const Path& program, TestBackend backend, const std::string& name);

}  // namespace hfb::test
