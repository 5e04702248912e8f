#include "runtime/base/settings.h"

#include <cstdlib>

namespace hfb {

std::optional<std::string> setting(const char* name) {
  const char* value = secure_getenv(name);
  return value ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace hfb
