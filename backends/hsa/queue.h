// A stream's view of a ring.
#pragma once

#include "backends/hsa/ring.h"

namespace hfb::hsa {

// The device counts a ring's users by the copies of `ring`.
std::unique_ptr<Queue> make_queue(HsaDevice& device, std::shared_ptr<Ring> ring);

}  // namespace hfb::hsa
