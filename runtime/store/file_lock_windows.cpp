#include "runtime/base/os/system_windows.h"
#include "runtime/store/file_lock.h"

namespace hfb {
namespace {

constexpr DWORD kPollMilliseconds = 2;

}  // namespace

// It polls, because a waiting lock has no time limit and its holder may be stopped in a debugger.
FileLock::FileLock(const std::filesystem::path& path, std::uint64_t name, std::chrono::seconds patience) {
  HANDLE file = windows::open_file(path, GENERIC_WRITE, OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT).release();
  if (!file) return;
  file_ = NativeFile{reinterpret_cast<std::intptr_t>(file)};
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!LockFile(file, static_cast<DWORD>(name % INT32_MAX), 0, 1, 0)) {
    if (GetLastError() != ERROR_LOCK_VIOLATION || std::chrono::steady_clock::now() >= deadline) return;
    Sleep(kPollMilliseconds);
  }
  is_held_ = true;
}

// Closing the only handle releases its lock.
FileLock::~FileLock() {
  if (file_ != NativeFile::none) CloseHandle(reinterpret_cast<HANDLE>(file_));
}

}  // namespace hfb
