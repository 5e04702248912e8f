#include <cstdlib>

#include "runtime/base/settings.h"
#include "runtime/base/text.h"

namespace hfb {

std::optional<std::string> setting(const char* name) {
  const char* value = secure_getenv(name);
  return value ? std::optional<std::string>(value) : std::nullopt;
}

std::vector<std::filesystem::path> path_list_setting(const char* name) {
  const std::string value = setting(name).value_or("");
  std::vector<std::filesystem::path> paths;
  for (const std::string_view item : split(value, ':')) {
    if (!item.empty()) paths.emplace_back(item);
  }
  return paths;
}

}  // namespace hfb
