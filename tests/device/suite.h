// Running the cases of a program that was built on harness.h.
#pragma once

#include "tests/support/backends.h"

namespace hfb::test {

// As "Group.Name".
std::vector<std::string> list_cases(const Path& program);

// Absent unless the case is known not to run on this backend's rig or engine.
std::optional<std::string> why_excused(TestBackend backend, const std::string& name);

Outcome run_case(const Path& program, TestBackend backend, const std::string& name);

}  // namespace hfb::test
