// One source, through all its passes.
#pragma once

#include "tools/cc/build.h"
#include "tools/cc/outputs.h"

namespace hfb::tool::cc {

// The file that -c, -S or --offload-device-only makes of a source.
Path product_of(const Options& options, const Input& source);

// Writes what the build's goal asks for, and the files that go with it. If the goal is a link, it returns the object.
// `piped` has the text of a HIP source that can be read only once.
Result<std::optional<Path>> compile(Build build, const Input& source, const std::optional<std::string>& piped,
                                    SharedOutputs& outputs);

}  // namespace hfb::tool::cc
