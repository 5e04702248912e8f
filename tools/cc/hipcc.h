// What builds that were written for AMD's hipcc expect of it.
#pragma once

#include "tools/cc/options.h"

namespace hfb::tool::cc {

inline constexpr std::string_view kHipccFlag = "--hipcc";

// Whether hipcc compiles a file of this name as HIP, though clang takes it for C++.
bool hipcc_takes_as_hip(const Path& file);

// Parses the arguments. After --hipcc, hipcc's environment variables add to them.
Result<Options> parse_with_hipcc_settings(const Arguments& arguments);

// The line that hipcc puts before the compiler's own answer to --version.
std::string hip_version_line();

// The targets of this machine's devices. It fails if there is none.
Result<std::vector<TargetId>> native_targets();

}  // namespace hfb::tool::cc
