// Environment variables. Each is read when it is needed, so a program may set it before its first HIP call.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace hfb {

// Absent if the variable is not set, or if the process is privileged (setuid and the like).
std::optional<std::string> setting(const char* name);

// A variable that lists paths as PATH does. Empty items are left out.
std::vector<std::filesystem::path> path_list_setting(const char* name);

}  // namespace hfb
