// What runtime/hip/exports.txt says.
#pragma once

#include <map>
#include <sstream>
#include <string>

#include "tests/support/files.h"

namespace hfb::test {

// The calls that are marked yes, each with its version node, such as hip_4.2.
inline std::map<std::string, std::string> working_calls() {
  std::map<std::string, std::string> calls;
  std::istringstream exports(read_file(source_path("runtime/hip/exports.txt")));
  for (std::string line; std::getline(exports, line);) {
    std::string release, works, name;
    std::istringstream(line) >> release >> works >> name;
    if (works == "yes") calls[name] = "hip_" + release;
  }
  return calls;
}

}  // namespace hfb::test
