#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "runtime/store/file_lock.h"

namespace hfb {
namespace {

constexpr std::chrono::milliseconds kPollInterval{2};

// A length of 0 means the whole file.
bool set_lock(int file, short type, off_t start, off_t length) {
  struct flock range{type, SEEK_SET, start, length};
  return fcntl(file, F_OFD_SETLK, &range) == 0;
}

}  // namespace

// It polls, because a waiting lock has no time limit and its holder may be stopped in a debugger.
FileLock::FileLock(const std::filesystem::path& path, std::uint64_t name, std::chrono::seconds patience) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (file < 0) return;
  file_ = NativeFile{file};
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!set_lock(file, F_WRLCK, static_cast<off_t>(name % INT32_MAX), 1)) {
    if ((errno != EAGAIN && errno != EACCES) || std::chrono::steady_clock::now() >= deadline) return;
    std::this_thread::sleep_for(kPollInterval);
  }
  is_held_ = true;
}

// Closing alone would leave the lock with any child that was forked meanwhile.
FileLock::~FileLock() {
  if (file_ == NativeFile::none) return;
  set_lock(static_cast<int>(file_), F_UNLCK, 0, 0);
  close(static_cast<int>(file_));
}

}  // namespace hfb
