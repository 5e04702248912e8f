// The make rules of -M, -MD and their kin.
#pragma once

#include "tools/cc/build.h"
#include "tools/cc/outputs.h"

namespace hfb::tool::cc {

// Each pass over a source can include headers that the others do not, so each writes a rule and the rules are joined.
class Dependencies {
 public:
  Dependencies(const Build& build, const Input& source);

  Arguments flags_for_next_pass();
  Status write(SharedOutputs& outputs) const;

 private:
  const Build& build_;
  Path rule_target_;
  Path destination_;  // empty if no rules are wanted
  std::vector<Path> parts_;
};

}  // namespace hfb::tool::cc
