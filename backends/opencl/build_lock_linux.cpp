#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "backends/opencl/build_lock.h"
#include "runtime/base/settings.h"
#include "runtime/store/user_files.h"

namespace hfb::opencl {
namespace {

// The lock has to be shared by just those who share the cache, so it lives there.
std::filesystem::path engine_cache_folder() {
  if (const auto chosen = setting("POCL_CACHE_DIR")) return *chosen;
  return user_cache_folder().value_or("/tmp") / "pocl" / "kcache";
}

// A length of 0 means the whole file.
int set_lock(int file, short type, off_t start, off_t length) {
  struct flock range{type, SEEK_SET, start, length};
  return fcntl(file, F_OFD_SETLKW, &range);
}

}  // namespace

// Each module locks one byte of an empty file, so that different modules still build side by side.
BuildLock::BuildLock(Bytes module) {
  const std::filesystem::path path = engine_cache_folder() / "hip-fatbin.lock";
  file_ = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  const auto byte = static_cast<off_t>(std::hash<std::string_view>()(as_text(module)) % INT32_MAX);
  while (file_ >= 0 && set_lock(file_, F_WRLCK, byte, 1) != 0 && errno == EINTR) {
  }
}

// Closing alone would leave the lock with any child that was forked meanwhile.
BuildLock::~BuildLock() {
  if (file_ < 0) return;
  set_lock(file_, F_UNLCK, 0, 0);
  close(file_);
}

}  // namespace hfb::opencl
