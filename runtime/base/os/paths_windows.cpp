#include "runtime/base/os/paths.h"
#include "runtime/base/os/system_windows.h"

namespace hfb {

std::filesystem::path to_path(std::string_view text) {
  std::wstring wide = windows::from_code_page(text, CP_UTF8);
  return windows::to_utf8(wide) == text ? std::move(wide) : windows::from_code_page(text, CP_ACP);
}

std::optional<std::filesystem::path> real_path(const std::filesystem::path& path) {
  const windows::Handle file = windows::open_file(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (!file) return std::nullopt;
  std::wstring name = windows::fetch_text([&](wchar_t* buffer, DWORD capacity) {
    return GetFinalPathNameByHandleW(file.get(), buffer, capacity, VOLUME_NAME_DOS);
  });
  if (name.empty()) name = windows::unlimited_path(path);  // some RAM disks and virtual drives cannot name their files
  constexpr std::wstring_view kOnShare = LR"(\\?\UNC\)";
  constexpr std::wstring_view kOnDrive = LR"(\\?\)";
  if (name.starts_with(kOnShare)) return LR"(\\)" + name.substr(kOnShare.size());
  return name.starts_with(kOnDrive) ? name.substr(kOnDrive.size()) : name;
}

bool is_absent(const std::filesystem::path& path) {
  const std::wstring name = windows::unlimited_path(path);
  if (GetFileAttributesW(name.c_str()) != INVALID_FILE_ATTRIBUTES) return false;
  return GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
}

}  // namespace hfb
