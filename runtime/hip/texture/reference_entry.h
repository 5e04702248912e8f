// What the calls on texture references check first.
#pragma once

#include "runtime/hip/entry.h"

namespace hfb::hip {

// `body` takes the Session, and runs if no argument is null and the current device has textures.
hipError_t reference_entry(const char* call, bool has_arguments, auto body) {
  return entry(call, [&](Session& session) -> Status {
    HFB_CHECK(require(has_arguments, "an argument is null"));
    HFB_CHECK(textures_of(session.current().device()));
    return body(session);
  });
}

}  // namespace hfb::hip
