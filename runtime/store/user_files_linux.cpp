#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/base/settings.h"
#include "runtime/store/user_files.h"

namespace hfb {
namespace {

std::optional<std::filesystem::path> named_cache_folder() {
  // The XDG rules ignore a path that is not absolute.
  if (std::filesystem::path xdg = setting("XDG_CACHE_HOME").value_or(""); xdg.is_absolute()) return xdg;
  if (const std::filesystem::path home = setting("HOME").value_or(""); home.is_absolute()) return home / ".cache";
  return std::nullopt;
}

// If it does not exist, the nearest folder above it that does is meant.
bool belongs_to_root(std::filesystem::path folder) {
  struct stat status{};
  while (stat(folder.c_str(), &status) != 0 && folder.has_relative_path()) folder = folder.parent_path();
  return status.st_uid == 0;
}

}  // namespace

std::optional<std::filesystem::path> user_cache_folder() {
  std::optional<std::filesystem::path> folder = named_cache_folder();
  // Under `sudo -E` it is another user's, who could neither use nor remove what root made there.
  if (folder && geteuid() == 0 && !belongs_to_root(*folder)) return std::nullopt;
  return folder;
}

Status make_private_folder(const std::filesystem::path& folder) {
  const std::string name = printable(folder.native());
  std::error_code reported_by_mkdir;
  std::filesystem::create_directories(folder.parent_path(), reported_by_mkdir);
  struct stat status{};
  if ((mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) || lstat(folder.c_str(), &status) != 0) {
    return fail(Errc::file, "cannot create ", name, ": ", std::generic_category().message(errno));
  }
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    return fail(Errc::file, name, " is not a folder that only this user can write to");
  }
  return {};
}

std::uint64_t largest_writable_file() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

}  // namespace hfb
