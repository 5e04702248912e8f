// The difference between C's printf formats and OpenCL's.
#pragma once

#include <string>
#include <string_view>

namespace hfb::spirv {

// OpenCL has only `l` for a 64-bit integer, and no length for a double. The result is never longer.
std::string opencl_format(std::string_view format);

}  // namespace hfb::spirv
