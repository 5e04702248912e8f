// The parts of Debian's huge packages that `./dev programs` unpacks.
#pragma once

#include <string>

#include "tests/support/tools.h"

namespace hfb::test {

inline Path package_root(const std::string& package) { return source_path(".toolchain/programs") / package; }
inline Path package_libraries(const std::string& package) { return package_root(package) / "usr/lib/x86_64-linux-gnu"; }

}  // namespace hfb::test

#define REQUIRE_PACKAGE(package)                                          \
  REQUIRE_THAT(exists(::hfb::test::package_root(package) / ".installed"), \
               std::string(package) + " has not been fetched; ./dev programs does that")
