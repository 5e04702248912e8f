// Files for tests.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace hfb::test {

using Path = std::filesystem::path;

// Paths in the checkout and in the build tree.
Path source_path(const Path& relative);
Path build_path(const Path& relative);

// Both throw if they fail, which fails the test.
std::string read_file(const Path& path);
void write_file(const Path& path, std::string_view content);

// A new folder, removed with its content.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }

 private:
  Path path_;
};

}  // namespace hfb::test
