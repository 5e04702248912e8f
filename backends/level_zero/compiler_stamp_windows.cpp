#include "backends/level_zero/compiler_stamp.h"

namespace hfb::level_zero {

// Here the compiler comes in the driver's own package, so the driver's version covers it.
std::string compiler_stamp() { return {}; }

}  // namespace hfb::level_zero
