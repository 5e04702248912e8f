// Environment variables. Each is read when it is needed, so a program may set it before its first HIP call.
#pragma once

#include <optional>
#include <string>

namespace hfb {

// Absent if the variable is not set, or if the process is privileged (setuid and the like).
std::optional<std::string> setting(const char* name);

}  // namespace hfb
