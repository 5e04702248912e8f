// The cases. To add one, write it in cases/, list it at the end of that file, and give it a row in
// docs/reference/conformance.md.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/support/files.h"

namespace hfb::tool::conform {

// What is under test, as found before any case runs.
struct RuntimeUnderTest {
  std::string library;
  std::vector<std::string> devices;  // their targets
  Path images;                       // the folder that the build filled
};

class CaseContext;

struct Case {
  std::string name;  // "topic/behaviour"
  std::string rule;  // its ID in docs/reference/abi.md
  std::function<void(CaseContext&)> body;

  // Whether compiled code relies on the rule. The others are recommendations.
  bool is_required() const { return rule.starts_with('C'); }
};
using Cases = std::vector<Case>;

// One for each file in cases/.
Cases wrapper_cases();
Cases bundle_cases();
Cases selection_cases();
Cases linking_cases();
Cases variable_cases();
Cases unload_cases();
Cases process_cases();

}  // namespace hfb::tool::conform
