// hip-fatbin cc: a thin driver over a stock clang.
#pragma once

#include "tools/support/process.h"

namespace hfb::tool::cc {

// `arguments` is all that follows "cc".
Status run(const Arguments& arguments);

}  // namespace hfb::tool::cc
