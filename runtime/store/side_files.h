// What the searches for packs and for kpack archives share: where a binary lies, and what was tried.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "runtime/base/result.h"

namespace hfb {

// The folders that the binary with a reference in it lies in: behind any symbolic links, then as it was named.
using HomeFolders = std::vector<std::filesystem::path>;
HomeFolders home_of_file(const std::filesystem::path& binary);
HomeFolders home_of_address(const void* address);  // none outside any module

void add_once(std::vector<std::filesystem::path>& paths, std::filesystem::path path);

struct FileSearch {
  using Use = std::function<Status(const std::filesystem::path&)>;

  // Calls `use` if there is such a file, and notes a failure.
  Status try_at(const std::filesystem::path& path, const Use& use);

  Errc code = Errc::file;  // Errc::damaged once a file has been found so
  std::string tried;       // an indented line for each path, with what was wrong there
};

}  // namespace hfb
