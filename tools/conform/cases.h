// The cases. To add one, write it in cases/, list it at the end of that file, and give it a row in
// docs/reference/conformance.md.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace hfb::tool::conform {

class CaseContext;

struct Case {
  std::string name;  // "topic/behaviour"
  std::string rule;  // its ID in docs/reference/abi.md
  std::function<void(CaseContext&)> body;

  // Whether compiled code relies on the rule. The others are recommendations.
  bool is_required() const { return rule.starts_with('C'); }
};
using Cases = std::vector<Case>;

Cases all_cases();

// One for each file in cases/.
Cases wrapper_cases();
Cases bundle_cases();
Cases selection_cases();
Cases linking_cases();
Cases variable_cases();
Cases unload_cases();
Cases process_cases();

}  // namespace hfb::tool::conform
