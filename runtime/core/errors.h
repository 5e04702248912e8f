// Which hipError_t a failure becomes.
#pragma once

#include <string_view>

#include "hip/hip_runtime_api.h"
#include "runtime/base/result.h"

namespace hfb::hip {

// AMD's calls and releases disagree about some mistakes, and programs test for the code that they have seen. So the
// answer can depend on `call`, which names the entry point, and on the release that the program was built against.
hipError_t to_hip_error(const Error& error, std::string_view call = {});

// A caller's mistake that has the same code in every call and release.
Error refuse(hipError_t code, const auto&... message) {
  return {Errc::invalid_argument, concat(message...), static_cast<HipCode>(code)};
}

}  // namespace hfb::hip
