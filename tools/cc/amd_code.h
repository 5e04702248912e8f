// The steps that are particular to AMD targets. Each returns a file in the build's scratch folder.
#pragma once

#include "tools/cc/build.h"

namespace hfb::tool::cc {

// Completes and runs a device-only clang command.
Result<Path> compile_amd(const Build& build, Arguments command, const TargetId& target, std::string_view doing);

Result<Path> link_amd(const Build& build, const Arguments& bitcode, const TargetId& target, std::string_view doing);

}  // namespace hfb::tool::cc
