#include "runtime/store/side_files.h"

#include <algorithm>

#include "runtime/base/os/address_space.h"
#include "runtime/base/os/paths.h"

namespace hfb {

namespace fs = std::filesystem;

HomeFolders home_of_file(const fs::path& binary) {
  HomeFolders home;
  if (const std::optional<fs::path> real = real_path(binary)) home.push_back(real->parent_path());
  if (auto named = real_path(binary.has_parent_path() ? binary.parent_path() : ".")) add_once(home, *std::move(named));
  return home;
}

HomeFolders home_of_address(const void* address) {
  const std::optional<fs::path> named = owning_module(address);
  if (!named) return {};
  // The name that it was loaded by misleads after a change of directory, a move, or a change to a link.
  const std::optional<fs::path> present = file_behind(address);
  HomeFolders home;
  if (present) home.push_back(present->parent_path());
  if (!present || named->is_absolute()) {
    for (fs::path& folder : home_of_file(*named)) add_once(home, std::move(folder));
  }
  return home;
}

void add_once(std::vector<fs::path>& paths, fs::path path) {
  if (std::ranges::find(paths, path) == paths.end()) paths.push_back(std::move(path));
}

Status FileSearch::try_at(const fs::path& path, const Use& use) {
  Status used = is_absent(path) ? fail(Errc::file, "no such file") : use(path);
  if (used) return used;
  if (used.error().code == Errc::damaged) code = Errc::damaged;
  tried += concat("\n    ", printable(path.string()), ": ", used.error().message);
  return used;
}

}  // namespace hfb
