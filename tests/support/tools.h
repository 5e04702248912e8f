// The outside tools that tests need.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "tests/support/files.h"

namespace hfb::test {

// A tool of one LLVM release, such as llvm_tool(19, "clang++"). It is called where it is installed, so that it finds
// its own linker and bundler.
Path llvm_tool(int version, const std::string& name);

// Whether a file exists or, for a bare name, a program is on PATH.
bool is_installed(const Path& tool);

// Whether the system has that release of a library, as in has_system_library("libamdhip64.so.5.2").
bool has_system_library(const std::string& release);

bool running_in_ci();

}  // namespace hfb::test

// Leaves the test unless `condition` holds: skipped for users, failed under CI=true.
#define REQUIRE_THAT(condition, reason)                     \
  do {                                                      \
    if (!(condition)) {                                     \
      if (::hfb::test::running_in_ci()) FAIL() << (reason); \
      GTEST_SKIP() << (reason);                             \
    }                                                       \
  } while (false)

#define REQUIRE_TOOL(tool) \
  REQUIRE_THAT(::hfb::test::is_installed(tool), ::hfb::test::Path(tool).string() + " is not installed")

// For a test of what is peculiar to Debian 12's release of AMD's HIP, or that compiles with its hipcc.
#define REQUIRE_HIP_5_2()                                                                                   \
  REQUIRE_THAT(::hfb::test::has_system_library("libamdhip64.so.5.2") && ::hfb::test::is_installed("hipcc"), \
               "AMD's HIP 5.2 and its hipcc are not installed; Debian 12 has them")
