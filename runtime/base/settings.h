// Environment variables. Each is read when it is needed, so a program may set it before its first HIP call.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hfb {

// Absent if the variable is not set, or if the process is privileged (setuid and the like).
std::optional<std::string> setting(const char* name);

// A variable that lists paths as PATH does. Empty items are left out.
std::vector<std::filesystem::path> path_list_setting(const char* name);

// Scripts and files of settings easily leave blanks around a value. The functions below take no notice of them.
std::string_view without_blanks(std::string_view text);

// For a variable that names one of a few choices: its value in lower case, or nothing.
std::string word_setting(const char* name);

// True for on, yes, true and 1; false for off, no, false, none and 0; otherwise absent.
std::optional<bool> switch_setting(const char* name);

// Absent if it is not set or is empty. Anything else that is not a number of `unit` is reported and ignored.
std::optional<std::uint32_t> number_setting(const char* name, std::string_view unit);

}  // namespace hfb
