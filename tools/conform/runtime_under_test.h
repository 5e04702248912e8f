#pragma once

#include <string>
#include <vector>

#include "tools/support/files.h"

namespace hfb::tool::conform {

// What is under test, as found before any case runs.
struct RuntimeUnderTest {
  std::string runtime;
  std::vector<std::string> devices;  // their targets
  Path images;                       // the folder that the build filled
};

}  // namespace hfb::tool::conform
