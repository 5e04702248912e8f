// Files, for the subcommands.
#pragma once

#include <filesystem>
#include <string>

#include "runtime/base/bytes.h"

namespace hfb::tool {

using Path = std::filesystem::path;

Result<std::string> read_file(const Path& path);
Status write_file(const Path& path, Bytes content);

// A path, ready for a message.
inline std::string shown(const Path& path) { return printable(path.string()); }

// A new temporary folder, removed with its content.
class Scratch {
 public:
  Scratch();  // throws std::system_error
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  // A path in the folder that ends in `name` and has not been given out before.
  Path file(std::string_view name) { return path_ / concat(++count_, '-', name); }

 private:
  Path path_;
  unsigned count_ = 0;
};

// Where this installation, or this build tree, keeps its other parts.
struct Layout {
  Path headers;  // holds hip/
  Path libraries;
};
Result<Layout> own_layout();

}  // namespace hfb::tool
