// The steps that are particular to SPIR-V and Intel targets. Each returns a file in the build's scratch folder.
#pragma once

#include "tools/cc/build.h"

namespace hfb::tool::cc {

// Completes and runs a device-only clang command.
Result<Path> compile_spirv(const Build& build, Arguments command, std::string_view doing);

Result<Path> link_spirv(const Build& build, const Arguments& bitcode, std::string_view doing);

// Compiles finished SPIR-V for one Intel GPU. Absent if the module has no kernel, and so nothing to gain.
Result<std::optional<Path>> compile_intel(const Build& build, const Path& spirv, const TargetId& target);

}  // namespace hfb::tool::cc
