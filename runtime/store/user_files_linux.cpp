#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/base/settings.h"
#include "runtime/store/user_files.h"

namespace hfb {

std::optional<std::filesystem::path> user_cache_folder() {
  // The XDG rules ignore a path that is not absolute.
  if (std::filesystem::path xdg = setting("XDG_CACHE_HOME").value_or(""); xdg.is_absolute()) return xdg;
  if (const std::filesystem::path home = setting("HOME").value_or(""); home.is_absolute()) return home / ".cache";
  return std::nullopt;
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
