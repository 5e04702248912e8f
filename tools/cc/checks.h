// What cc refuses before it runs anything.
#pragma once

#include "tools/cc/options.h"

namespace hfb::tool::cc {

Status check_request(const Options& options);

// A header is precompiled, and gives the linker nothing.
bool has_something_to_link(const Options& options);

Error no_link_for_windows();

}  // namespace hfb::tool::cc
