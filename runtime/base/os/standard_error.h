// The process's standard error.
#pragma once

#include <string_view>

namespace hfb {

// In one write, so that lines from several threads do not mix.
void write_standard_error(std::string_view text);

}  // namespace hfb
