// What a driver's compiler said.
#pragma once

#include <string>
#include <string_view>

namespace hfb::spirv {

// As the tail of a message: printable, indented, with no line twice, and cut to a readable length.
std::string quote_build_log(std::string_view log);

}  // namespace hfb::spirv
