// Behaviour that Debian's ROCr over the simulator never shows, put on top of it.
#pragma once

#include "backends/hsa/api.h"

namespace hfb::interposer {

// The real functions, but for those that INTERPOSER_ROCR replaces.
const hsa::Api& chosen_rocr();

}  // namespace hfb::interposer
