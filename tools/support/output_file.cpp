#include "tools/support/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <random>

namespace hfb::tool {
namespace {

constexpr std::string_view kHiddenPrefix = ".hip-fatbin-";
constexpr const char* kOwnDescriptors = "/proc/self/fd";

// Shorter runs are not worth a system call.
constexpr std::size_t kShortestHole = std::size_t{64} << 10;

// How many of the first bytes lie in whole blocks that are all zeros, or in blocks that are not.
std::size_t measure_run(Bytes bytes, bool zeros) {
  std::size_t at = 0;
  while (at < bytes.size()) {
    const Bytes block = bytes.subspan(at, std::min(kShortestHole, bytes.size() - at));
    if ((block.size() == kShortestHole && is_all_zeros(block)) != zeros) break;
    at += block.size();
  }
  return at;
}

}  // namespace

Result<OutputFile> OutputFile::create(const Path& path) {
  // Renaming over a device such as /dev/null would replace it.
  std::error_code absent;
  if (const auto present = symlink_status(path, absent); is_directory(present) || is_other(status(path, absent))) {
    return fail(Errc::file, "cannot write ", shown(path), ": not a regular file");
  }
  // Passing the limit on a file's size is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  OutputFile file(path);
  if (access(kOwnDescriptors, X_OK) == 0) {
    file.descriptor_ = open((path.parent_path() / ".").c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE);
  }
  if (file.descriptor_ < 0) HFB_CHECK(file.open_under_hidden_name());
  return file;
}

Status OutputFile::open_under_hidden_name() {
  std::string name = path_.parent_path() / concat(kHiddenPrefix, "XXXXXX");
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) return failure();
  hidden_name_ = std::move(name);
  const mode_t mask = umask(0);
  umask(mask);
  return set_mode(static_cast<std::filesystem::perms>(DEFFILEMODE & ~mask));
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)),
      hidden_name_(std::exchange(other.hidden_name_, {})),
      descriptor_(std::exchange(other.descriptor_, -1)),
      size_(other.size_) {}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!hidden_name_.empty()) unlink(hidden_name_.c_str());
}

Path OutputFile::present_path() const {
  return hidden_name_.empty() ? concat(kOwnDescriptors, '/', descriptor_) : hidden_name_;
}

Status OutputFile::write(Bytes content) {
  while (!content.empty()) {
    const std::size_t data = measure_run(content, false);
    const std::size_t zeros = measure_run(content.subspan(data), true);
    HFB_CHECK(write_all(content.first(data)));
    HFB_CHECK(write_zeros(zeros));
    content = content.subspan(data + zeros);
  }
  return {};
}

Status OutputFile::write_all(Bytes content) {
  while (!content.empty()) {
    const ssize_t written = pwrite(descriptor_, content.data(), content.size(), static_cast<off_t>(size_));
    if (written < 0) return failure();
    size_ += static_cast<std::size_t>(written);
    content = content.subspan(static_cast<std::size_t>(written));
  }
  return {};
}

Status OutputFile::write_zeros(std::uint64_t count) {
  size_ += count;
  return count == 0 || ftruncate(descriptor_, static_cast<off_t>(size_)) == 0 ? Status() : failure();
}

Status OutputFile::set_mode(std::filesystem::perms mode) const {
  return fchmod(descriptor_, static_cast<mode_t>(mode)) == 0 ? Status() : failure();
}

bool OutputFile::link_to(const Path& name) const {
  return linkat(AT_FDCWD, present_path().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

Status OutputFile::prepare() {
  if (hidden_name_.empty() && link_to(path_)) {
    hidden_name_ = path_;
  } else if (hidden_name_.empty()) {
    // Only a rename replaces a file in one step.
    if (errno != EEXIST) return failure();
    const Path name = path_.parent_path() / concat(kHiddenPrefix, getpid(), '-', std::random_device()());
    if (!link_to(name)) return failure();
    hidden_name_ = name;
  }
  return close(std::exchange(descriptor_, -1)) == 0 ? Status() : failure();
}

Status OutputFile::commit() {
  if (descriptor_ >= 0) HFB_CHECK(prepare());
  if (hidden_name_ != path_ && std::rename(hidden_name_.c_str(), path_.c_str()) != 0) return failure();
  hidden_name_.clear();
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
