// @FILE on a command line.
#pragma once

#include <functional>

#include "tools/support/process.h"

namespace hfb::tool::cc {

// Gives nothing if there is no such file. The word then stays as it is, as in `-rpath @loader_path`.
using FileReader = std::function<Result<std::optional<std::string>>(const Path&)>;

// Replaces each @FILE by the words in that file, which may name more files.
Result<Arguments> expand_response_files(const Arguments& arguments, const FileReader& read);

// What clang and LLVM's tools read back as these words.
std::string response_file_text(const Arguments& words);

}  // namespace hfb::tool::cc
