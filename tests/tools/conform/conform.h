// Running `hip-fatbin conform`, and reading what it and the docs say.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/backends.h"
#include "tests/support/stacks.h"

namespace hfb::test {

// Two different GPUs, so that the cases about several devices apply.
Environment on_two_gpus();

// The same, for the runtime in tests/rigs/broken_runtime.
Environment with_fault(const std::string& fault);
Command broken_runtime();

Path conformance_images();

// What goes before a command to run it with those two GPUs on a newer ROCr.
Command two_gpus_on(Stack stack, Hip hip = Hip::ours);

Outcome conform(const Command& arguments, const Environment& environment = on_two_gpus(), const Command& launcher = {});

struct CaseResult {
  std::string result;
  std::string message;
  std::string output;
};
std::ostream& operator<<(std::ostream& stream, const CaseResult& result);

// By case name, from a run with `--format json`. It throws unless the run's status agrees with them.
std::map<std::string, CaseResult> results_of(const Command& arguments, const Environment& environment = on_two_gpus(),
                                             const Command& launcher = {});

// The cells of each table row in a page under docs/ that starts with a rule's ID.
std::vector<std::vector<std::string>> rows_with_a_rule(const std::string& page);

}  // namespace hfb::test

#define REQUIRE_IMAGE(name) REQUIRE_TOOL(::hfb::test::conformance_images() / (name))
