#include "tools/support/output_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace hfb::tool {

Result<OutputFile> OutputFile::create(const Path& path) {
  // Renaming over a device such as /dev/null would replace it.
  std::error_code absent;
  if (is_other(status(path, absent))) {
    return fail(Errc::file, "cannot write ", shown(path), ": not a regular file");
  }
  OutputFile file(path, path.parent_path() / ".hip-fatbin-XXXXXX");
  file.descriptor_ = mkstemp(file.temporary_.data());
  if (file.descriptor_ < 0) {
    file.temporary_.clear();
    return file.failure();
  }
  const mode_t mask = umask(0);
  umask(mask);
  if (fchmod(file.descriptor_, DEFFILEMODE & ~mask) != 0) return file.failure();
  return file;
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)),
      temporary_(std::exchange(other.temporary_, {})),
      descriptor_(std::exchange(other.descriptor_, -1)) {}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

Status OutputFile::write(Bytes content) const {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor_, content.data(), content.size());
    if (written < 0) return failure();
    content = content.subspan(static_cast<std::size_t>(written));
  }
  return {};
}

Status OutputFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0 || std::rename(temporary_.c_str(), path_.c_str()) != 0)
    return failure();
  temporary_.clear();
  return {};
}

Error OutputFile::failure() const {
  const std::string cause = std::strerror(errno);
  return fail(Errc::file, "cannot write ", shown(path_), ": ", cause);
}

Result<Path> behind_links(const Path& path) {
  std::error_code error;
  if (!is_symlink(path, error) || is_other(status(path, error))) return path;
  Path target = canonical(path, error);
  if (error) return fail(Errc::file, "cannot follow the link ", shown(path), ": ", error.message());
  return target;
}

Status replace_file(const Path& path, Bytes content) {
  HFB_TRY(OutputFile file, OutputFile::create(path));
  HFB_CHECK(file.write(content));
  return file.commit();
}

}  // namespace hfb::tool
