// What the tests of SPIR-V programs share.
#pragma once

#include "runtime/base/bytes.h"
#include "tests/support/backends.h"

namespace hfb::test {

// The SPIR-V image of every bundle in a file. They borrow `file`.
std::vector<Bytes> spirv_images_in(std::string_view file);

}  // namespace hfb::test

// The driver comes in the same package.
#define REQUIRE_INTEL_DRIVER() REQUIRE_TOOL("ocloc")
