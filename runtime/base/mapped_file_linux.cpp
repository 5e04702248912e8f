#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "runtime/base/mapped_file.h"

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

Result<std::shared_ptr<const MappedFile>> MappedFile::open(const std::filesystem::path& path) {
  // O_NONBLOCK keeps a FIFO from blocking before it can be refused.
  const Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
  struct stat status{};
  if (file.number < 0 || fstat(file.number, &status) != 0) return cannot_read(path, last_system_error());
  if (!S_ISREG(status.st_mode)) return cannot_read(path, "not a regular file");

  std::shared_ptr<MappedFile> mapped(new MappedFile);
  if (const auto size = static_cast<std::size_t>(status.st_size)) {
    const void* base = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.number, 0);
    if (base == MAP_FAILED) return cannot_read(path, last_system_error());
    mapped->bytes_ = {static_cast<const std::byte*>(base), size};
  }
  return mapped;
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<std::byte*>(bytes_.data()), bytes_.size());
}

}  // namespace hfb
