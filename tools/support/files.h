// Files, for the subcommands.
#pragma once

#include <filesystem>
#include <string>

#include "runtime/base/bytes.h"

namespace hfb::tool {

using Path = std::filesystem::path;

Result<std::string> read_file(const Path& path);
// To its end. It may be a pipe or a device, and "-" is the standard input.
Result<std::string> read_stream(const Path& path);
Status write_file(const Path& path, Bytes content);

// A path, ready for a message.
inline std::string shown(const Path& path) { return printable(path.string()); }

// The same error, with the file or the part that it concerns in front. `name` must be printable.
inline Error about(std::string_view name, const Error& error) { return fail(error.code, name, ": ", error.message); }

// Fails if both paths lead to one file.
Status check_not_overwritten(const Path& input, const Path& output);

// With its parents. An empty path is the current folder.
Status create_folder(const Path& folder);

// A new temporary folder, removed with its content.
class Scratch {
 public:
  // Both throw std::system_error. The second makes a hidden one in `parent`, which may be renamed to keep it.
  Scratch();
  explicit Scratch(const Path& parent);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const Path& path() const { return path_; }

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

// Of this installation, such as "1.2.3".
std::string_view own_version();

}  // namespace hfb::tool
