#include "backends/spirv/build_log.h"

#include <set>

#include "runtime/base/text.h"

namespace hfb::spirv {

std::string quote_build_log(std::string_view log) {
  constexpr std::size_t kMostLines = 40;
  std::string quoted;
  std::set<std::string_view> seen;
  for (const std::string_view line : split(log.substr(0, log.find('\0')), '\n')) {
    if (line.empty() || !seen.insert(line).second) continue;
    if (seen.size() > kMostLines) return quoted + "\n    ...";
    quoted += concat("\n    ", printable(line));
  }
  return quoted;
}

}  // namespace hfb::spirv
