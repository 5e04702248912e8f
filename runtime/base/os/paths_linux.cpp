#include "runtime/base/os/paths.h"

namespace hfb {

std::filesystem::path to_path(std::string_view text) { return text; }

std::optional<std::filesystem::path> real_path(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path real = std::filesystem::canonical(path, error);
  return error ? std::nullopt : std::optional(std::move(real));
}

bool is_absent(const std::filesystem::path& path) {
  std::error_code error;
  return !std::filesystem::exists(path, error) && !error;
}

}  // namespace hfb
