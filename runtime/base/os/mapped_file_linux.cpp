#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "runtime/base/os/mapped_file.h"

namespace hfb {
namespace {

struct Descriptor {
  int number;
  ~Descriptor() {
    if (number >= 0) close(number);
  }
};

Error cannot_read(const std::filesystem::path& path, std::string_view cause) {
  return fail(Errc::file, "cannot read ", printable(path.native()), ": ", cause);
}

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace

Result<std::shared_ptr<const MappedFile>> MappedFile::open(const std::filesystem::path& path,
                                                           std::optional<FileRange> range) {
  // O_NONBLOCK keeps a FIFO from blocking before it can be refused.
  const Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  struct stat status{};
  if (file.number < 0 || fstat(file.number, &status) != 0) return cannot_read(path, last_system_error());
  if (!S_ISREG(status.st_mode)) return cannot_read(path, "not a regular file");

  const auto file_size = static_cast<std::uint64_t>(status.st_size);
  const auto [offset, size] = range.value_or(FileRange{0, file_size});
  if (!fits(offset, size, file_size)) return cannot_read(path, "it has become shorter");

  std::shared_ptr<MappedFile> mapped(new MappedFile);
  if (size == 0) return mapped;
  const std::uint64_t lead = offset % static_cast<std::uint64_t>(getpagesize());
  const void* base = mmap(nullptr, lead + size, PROT_READ, MAP_SHARED, file.number, static_cast<off_t>(offset - lead));
  if (base == MAP_FAILED) return cannot_read(path, last_system_error());
  mapped->view_ = {static_cast<const std::byte*>(base), lead + size};
  mapped->bytes_ = mapped->view_.subspan(lead);
  return mapped;
}

MappedFile::~MappedFile() {
  if (!view_.empty()) munmap(const_cast<std::byte*>(view_.data()), view_.size());
}

}  // namespace hfb
