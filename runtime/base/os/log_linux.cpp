#include <cstdio>

#include "runtime/base/log.h"

namespace hfb {

void write_standard_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace hfb
