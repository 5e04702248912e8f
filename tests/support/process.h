// Running compilers and the programs that they build.
#pragma once

#include <chrono>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace hfb::test {

// A program and its arguments. No shell is involved.
using Command = std::vector<std::string>;
Command operator+(Command left, const Command& right);

// Variables to set on top of the test's own environment.
using Environment = std::map<std::string, std::string>;

struct RunOptions {
  Environment environment;
  Path directory;  // the test's own if empty
  std::chrono::seconds time_limit{300};
};

struct Outcome {
  Command command;
  int status;  // the exit code; 128 + N after signal N; 124 after the time limit
  std::string out;
  std::string err;

  // Lets a test write ASSERT_TRUE(outcome.ok()) << outcome.
  bool ok() const { return status == 0; }
};
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

Outcome run(const Command& command, const RunOptions& options = {});

// For steps that a test only builds on. Returns standard output; throws, which fails the test, unless the status is 0.
std::string must_run(const Command& command, const RunOptions& options = {});

}  // namespace hfb::test
