// One source, through all its passes.
#pragma once

#include "tools/cc/build.h"

namespace hfb::tool::cc {

// Writes what the build's goal asks for, which is an object if that is a link. Returns the make rules of -MD, with
// `rule_target` as their target unless the options name one.
Result<std::string> compile(const Build& build, const Input& source, const Path& output, const Path& rule_target);

// Runs the host pass with -E or its kin.
Status preprocess(const Build& build, const Input& source);

}  // namespace hfb::tool::cc
