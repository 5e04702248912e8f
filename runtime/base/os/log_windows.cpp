#include "runtime/base/log.h"
#include "runtime/base/os/system_windows.h"

namespace hfb {

// Our C runtime's `stderr` is seldom the program's: it would buffer what a crash then loses, and garble UTF-8.
void write_standard_error(std::string_view text) {
  HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
  const std::wstring wide = windows::from_code_page(text, CP_UTF8);
  DWORD unused = 0;
  if (!stream) {
    OutputDebugStringW(wide.c_str());  // a program with windows and no console
  } else if (GetConsoleMode(stream, &unused)) {
    WriteConsoleW(stream, wide.data(), static_cast<DWORD>(wide.size()), &unused, nullptr);
  } else {
    WriteFile(stream, text.data(), static_cast<DWORD>(text.size()), &unused, nullptr);
  }
}

}  // namespace hfb
