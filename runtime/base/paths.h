// What std::filesystem gets wrong on Windows, where it cannot see past 260 characters or into a network share.
#pragma once

#include <filesystem>
#include <optional>

namespace hfb {

// A path that the program passed to one of our calls. On Windows it is UTF-8 or, failing that, in the ANSI code page.
std::filesystem::path path_from_caller(std::string_view text);

// Absolute, and with no links in it. Absent unless the file or folder exists.
std::optional<std::filesystem::path> real_path(const std::filesystem::path& path);

// True only if there is known to be no such file, and so not for one that cannot be reached.
bool is_absent(const std::filesystem::path& path);

}  // namespace hfb
