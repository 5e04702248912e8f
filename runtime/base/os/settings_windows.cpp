#include "runtime/base/os/system_windows.h"
#include "runtime/base/settings.h"
#include "runtime/base/text.h"

namespace hfb {

// Each C runtime in the process has a copy of the environment, and getenv would miss what another has set.
std::optional<std::string> setting(const char* name) {
  const std::wstring wide_name = windows::from_code_page(name, CP_UTF8);
  const std::wstring value = windows::fetch_text(
      [&](wchar_t* buffer, DWORD capacity) { return GetEnvironmentVariableW(wide_name.c_str(), buffer, capacity); });
  if (value.empty()) return std::nullopt;
  return windows::to_utf8(value);
}

// Quotes protect a folder with a semicolon in its name, and are no part of it.
std::vector<std::filesystem::path> path_list_setting(const char* name) {
  std::vector<std::filesystem::path> paths;
  std::string item;
  bool is_quoted = false;
  for (const char letter : setting(name).value_or("") + ';') {
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (letter != ';' || is_quoted) {
      item += letter;
    } else if (!item.empty()) {
      paths.emplace_back(windows::from_code_page(item, CP_UTF8));
      item.clear();
    }
  }
  return paths;
}

}  // namespace hfb
