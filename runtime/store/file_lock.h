// Locks that processes share through a file. The system releases those of a process that dies.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

namespace hfb {

// One empty file holds any number of locks, told apart by `name`. Threads exclude each other as processes do.
class FileLock {
 public:
  // Creates the file if need be, and waits at most `patience`.
  FileLock(const std::filesystem::path& path, std::uint64_t name, std::chrono::seconds patience);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  // False if the wait ran out, or if the file or its file system allows no lock.
  bool is_held() const { return is_held_; }

 private:
  enum class NativeFile : std::intptr_t { none = -1 };

  NativeFile file_ = NativeFile::none;
  bool is_held_ = false;
};

}  // namespace hfb
