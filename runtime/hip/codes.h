// Which hipError_t a failure becomes.
#pragma once

#include <string_view>

#include "hip/hip_runtime_api.h"
#include "runtime/base/result.h"

namespace hfb::hip {

// AMD's calls and releases disagree about some mistakes, and programs test for the code that they have seen. So the
// answer can depend on `call`, which names the entry point, and on the release that the program was built against.
hipError_t to_hip_error(Errc code, std::string_view call = {});

}  // namespace hfb::hip
