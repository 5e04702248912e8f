// What keeping files for one user needs from the operating system.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "runtime/base/result.h"

namespace hfb {

// Where this user's programs keep their caches. Absent if the environment does not say, or gives root another's.
std::optional<std::filesystem::path> user_cache_folder();

// Creates the folder if need be. Fails unless it is this user's and nobody else can write in it.
Status make_private_folder(const std::filesystem::path& folder);

// Writing past this size would end the process with a signal.
std::uint64_t largest_writable_file();

}  // namespace hfb
