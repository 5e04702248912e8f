// The files that the user gets. None is ever left half made, for make would take it for finished.
#pragma once

#include <map>

#include "tools/support/files.h"

namespace hfb::tool::cc {

// Whether it is "-", a pipe or a device, which cannot be replaced, read back or removed.
bool is_stream(const Path& path);

// A file appears whole or not at all.
Status deliver(const Path& path, Bytes content);

// Files that each source of a command adds to, as with -MF.
class SharedOutputs {
 public:
  Status append(const Path& path, const std::string& text);

 private:
  std::map<Path, std::string> written_;
};

// A file that other programs write under its final name, because they name further files after it, or record it. It is
// removed unless it is kept.
class PendingOutput {
 public:
  explicit PendingOutput(Path path) : path_(std::move(path)) {}
  PendingOutput(const PendingOutput&) = delete;
  PendingOutput& operator=(const PendingOutput&) = delete;
  ~PendingOutput();

  void keep() { path_.clear(); }

 private:
  Path path_;
};

}  // namespace hfb::tool::cc
