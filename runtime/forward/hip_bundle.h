// Turns an outlined HIP fat binary back into the one contiguous bundle that AMD's runtime wants.
#pragma once

#include "hip_fatbin.h"
#include "runtime/forward/relay.h"

namespace hfb::forward {

// A wrapper and its bundle. Null if `wrapper` does not lead to a pack reference, or if the bundle cannot be made.
std::shared_ptr<const Substitute> rebuild_bundle(Relay& relay, const hfb_wrapper& wrapper);

}  // namespace hfb::forward
