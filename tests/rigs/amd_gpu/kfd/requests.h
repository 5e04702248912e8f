// The ioctls of /dev/kfd.
#pragma once

#include "tests/rigs/amd_gpu/common.h"

namespace hfb::sim::kfd {

// Requests are told apart by number alone, because their structures grow at the end. Gives 0 or an errno. Thread-safe.
int serve(u32 number, void* args);

}  // namespace hfb::sim::kfd
