// The steps that are particular to AMD targets. Each returns a file in the build's scratch folder.
#pragma once

#include "tools/cc/build.h"

namespace hfb::tool::cc {

// A processor that we do not know may be newer than this release, so it is questioned only after a failure.
Error with_unknown_processors(const Build& build, Error error);

// What makes a device-only clang command one for this target.
Arguments amd_flags(const Build& build, const TargetId& target);

// Completes and runs a device-only clang command.
Result<Path> compile_amd(const Build& build, Arguments command, const TargetId& target, std::string_view doing);

Result<Path> link_amd(const Build& build, const Arguments& bitcode, const TargetId& target, std::string_view doing);

}  // namespace hfb::tool::cc
