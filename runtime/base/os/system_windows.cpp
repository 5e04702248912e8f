#include "runtime/base/os/system_windows.h"

#include "runtime/base/text.h"

namespace hfb::windows {

Handle open_file(const std::filesystem::path& path, DWORD access, DWORD disposition, DWORD flags) {
  constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  HANDLE file = CreateFileW(unlimited_path(path).c_str(), access, kShareAll, nullptr, disposition, flags, nullptr);
  return Handle(file == INVALID_HANDLE_VALUE ? nullptr : file);
}

std::wstring unlimited_path(const std::filesystem::path& path) {
  // The prefix turns off the system's own handling of `/` and `..`, so that comes first.
  std::wstring full = fetch_text(
      [&](wchar_t* buffer, DWORD capacity) { return GetFullPathNameW(path.c_str(), capacity, buffer, nullptr); });
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::string error_text(DWORD code) {
  constexpr DWORD kOneLine = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
  std::wstring text(1024, L'\0');
  text.resize(FormatMessageW(kOneLine, nullptr, code, 0, text.data(), static_cast<DWORD>(text.size()), nullptr));
  text.erase(text.find_last_not_of(L". \r\n") + 1);
  return concat(to_utf8(text), text.empty() ? "" : " ", "(error ", code, ')');
}

std::string to_utf8(std::wstring_view text) {
  std::string out(3 * text.size(), '\0');
  const int length = WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), out.data(),
                                         static_cast<int>(out.size()), nullptr, nullptr);
  return out.substr(0, static_cast<std::size_t>(length));
}

std::wstring from_code_page(std::string_view text, UINT code_page) {
  std::wstring out(text.size(), L'\0');
  const int length = MultiByteToWideChar(code_page, 0, text.data(), static_cast<int>(text.size()), out.data(),
                                         static_cast<int>(out.size()));
  return out.substr(0, static_cast<std::size_t>(length));
}

}  // namespace hfb::windows
