// A file that appears whole or not at all.
#pragma once

#include "tools/support/files.h"

namespace hfb::tool {

// It is written under another name in the same folder, and removed unless it is committed. Committing replaces whatever
// has the name, so a symbolic link that was left there is never written through.
class OutputFile {
 public:
  static Result<OutputFile> create(const Path& path);

  OutputFile(OutputFile&& other) noexcept;
  ~OutputFile();

  int descriptor() const { return descriptor_; }
  Status write(Bytes content) const;
  Status commit();

  // With errno as the cause.
  Error failure() const;

 private:
  OutputFile(Path path, std::string temporary) : path_(std::move(path)), temporary_(std::move(temporary)) {}

  Path path_;
  std::string temporary_;  // empty when there is nothing to remove
  int descriptor_ = -1;
};

// What a path that the user typed leads to, so that replacing the file leaves a link to it, such as /dev/stdout, alone.
Result<Path> behind_links(const Path& path);

Status replace_file(const Path& path, Bytes content);

}  // namespace hfb::tool
