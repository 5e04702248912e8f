// What the driver's copy calls share with its graph nodes.
#pragma once

#include "runtime/core/session.h"

namespace hfb::hip {

// In the layout of the program's release.
Result<Copy> copy_in_drivers_terms(Session& session, const HIP_MEMCPY3D* how);

}  // namespace hfb::hip
