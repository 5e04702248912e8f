// What lies at an address in this process.
//
// Nothing here takes the lock that the dynamic loader holds while it runs constructors and destructors, so these
// functions are safe in a thread that a `dlclose` is waiting for.
#pragma once

#include <filesystem>
#include <optional>

#include "runtime/base/bytes.h"

namespace hfb {

// The file of the program or shared library that `address` lies in.
std::optional<std::filesystem::path> owning_module(const void* address);

// Whether that is the program, which is never unloaded.
bool is_in_executable(const void* address);

// That file's name for a message, or the address itself if it lies in none.
std::string describe_owner(const void* address);

// Where the file that is mapped at `address` is now, with no links in the path. Slower than owning_module, but still
// right after the file has moved or the working directory has changed.
std::optional<std::filesystem::path> file_behind(const void* address);

// The whole of the loaded segment that `address` lies in. Empty if it lies in no module.
Bytes loaded_segment_of(const void* address);

// The readable bytes from `address` on: to the end of its loaded segment or, outside any module, of the adjoining
// readable mappings. It bounds data that arrives as a pointer with no length. Empty if `address` cannot be read.
Bytes readable_from(const void* address);

}  // namespace hfb
