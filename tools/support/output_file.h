// A file that appears whole or not at all.
#pragma once

#include "tools/support/files.h"

namespace hfb::tool {

inline bool is_all_zeros(Bytes bytes) {
  return bytes.empty() ||
         (bytes.front() == std::byte{} && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
}

// It has no name until it is committed, so nothing is left even if the process is killed. Where the file system cannot
// do that, as on NFS, it has a hidden name that the destructor removes. Committing replaces whatever has the final
// name, so a symbolic link that was left there is never written through.
class OutputFile {
 public:
  static Result<OutputFile> create(const Path& path);

  OutputFile(OutputFile&& other) noexcept;
  ~OutputFile();

  int descriptor() const { return descriptor_; }

  // By which this process can open the file before it is committed.
  Path present_path() const;

  // Long runs of zeros become holes.
  Status write(Bytes content);
  Status write_zeros(std::uint64_t count);
  std::uint64_t size() const { return size_; }  // of what those two wrote

  Status set_mode(std::filesystem::perms mode) const;

  // Another final name, in the same folder.
  void rename(Path path) { path_ = std::move(path); }
  const Path& path() const { return path_; }

  // For files that belong together: does all of committing that can fail for want of space, and replaces nothing. A
  // name that was free is taken, until the destructor. NFS tells of a full disk only here, when the file is closed.
  Status prepare();
  Status commit();

  // With errno as the cause.
  Error failure() const;

 private:
  explicit OutputFile(Path path) : path_(std::move(path)) {}

  Status open_under_hidden_name();
  Status write_all(Bytes content);
  bool link_to(const Path& name) const;

  Path path_;
  std::string hidden_name_;  // empty when there is nothing to remove
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

// What a path that the user typed leads to, so that replacing the file leaves a link to it, such as /dev/stdout, alone.
Result<Path> behind_links(const Path& path);

Status replace_file(const Path& path, Bytes content);

}  // namespace hfb::tool
