// @FILE on a command line.
#pragma once

#include <functional>

#include "tools/support/process.h"

namespace hfb::tool::cc {

using FileReader = std::function<Result<std::string>(const Path&)>;

// Replaces each @FILE by the words in that file, which may name more files.
Result<Arguments> expand_response_files(const Arguments& arguments, const FileReader& read);

}  // namespace hfb::tool::cc
