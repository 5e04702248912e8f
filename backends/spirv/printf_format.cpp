#include "backends/spirv/printf_format.h"

namespace hfb::spirv {

std::string opencl_format(std::string_view format) {
  const auto take_while = [&](std::string_view letters) {
    const std::string_view taken = format.substr(0, format.find_first_not_of(letters));
    format.remove_prefix(taken.size());
    return taken;
  };
  std::string out;
  for (bool in_conversion = false; !format.empty(); format.remove_prefix(1)) {
    if (in_conversion) {
      out += take_while("-+ #0123456789.*");
      const bool is_wide = !take_while("lzjtL").empty();
      if (format.empty()) break;
      if (is_wide && std::string_view("diouxX").find(format.front()) != std::string_view::npos) out += 'l';
    }
    out += format.front();
    in_conversion = !in_conversion && format.front() == '%';
  }
  return out;
}

}  // namespace hfb::spirv
