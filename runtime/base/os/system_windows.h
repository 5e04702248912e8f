// What the Windows half of each paired file shares. Inside the library, all narrow text is UTF-8.
#pragma once

#include <windows.h>

#include <filesystem>
#include <memory>
#include <string>

namespace hfb::windows {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// Null on failure. Other processes remain free to write, rename and delete the file, as they are on Linux.
Handle open_file(const std::filesystem::path& path, DWORD access, DWORD disposition, DWORD flags);

// The absolute form that is exempt from the limit of 260 characters.
std::wstring unlimited_path(const std::filesystem::path& path);

// What the system says about an error code, as part of a sentence.
std::string error_text(DWORD code);

std::string to_utf8(std::wstring_view text);
std::wstring from_code_page(std::string_view text, UINT code_page);

// For the functions that fill a buffer with text and return its length: `fill(buffer, capacity)`. Empty on failure.
std::wstring fetch_text(auto fill) {
  for (std::wstring text(MAX_PATH, L'\0');; text.resize(2 * text.size())) {
    const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
    // Some report a cut name as one that just fits.
    if (length + 1 < text.size()) return text.substr(0, length);
  }
}

}  // namespace hfb::windows
