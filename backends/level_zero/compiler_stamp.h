// Which of Intel's compilers a driver would build with.
//
// The compiler is a package of its own and can be upgraded alone. Level Zero does not tell its version, and recent
// drivers load it only for their first build, so its files stand for it.
#pragma once

#include <string>

namespace hfb::level_zero {

// Changes when the compiler does. It loads nothing.
std::string compiler_stamp();

}  // namespace hfb::level_zero
