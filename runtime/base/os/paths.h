// What std::filesystem gets wrong on Windows, where it cannot see past 260 characters or into a network share, and
// garbles characters above U+FFFF.
#pragma once

#include <filesystem>
#include <optional>

namespace hfb {

// On Windows the text is UTF-8 or, failing that, in the ANSI code page.
std::filesystem::path to_path(std::string_view text);

// Absolute, and with no links in it. Absent unless the file or folder exists.
std::optional<std::filesystem::path> real_path(const std::filesystem::path& path);

// True only if there is known to be no such file, and so not for one that cannot be reached.
bool is_absent(const std::filesystem::path& path);

}  // namespace hfb
