#include "runtime/store/side_files.h"

#include <algorithm>

#include "runtime/base/os/address_space.h"
#include "runtime/base/os/mapped_file.h"
#include "runtime/base/os/paths.h"
#include "runtime/base/settings.h"
#include "runtime/format/pack/kpack.h"
#include "runtime/format/pack/pack.h"

namespace hfb {
namespace {

namespace fs = std::filesystem;

void add_once(std::vector<fs::path>& paths, fs::path path) {
  if (std::ranges::find(paths, path) == paths.end()) paths.push_back(std::move(path));
}

struct FileSearch {
  // Calls `use` if there is such a file, and notes a failure.
  Status try_at(const fs::path& path, const UseFile& use) {
    Status used = is_absent(path) ? fail(Errc::file, "no such file") : use(path);
    if (used) return used;
    if (used.error().code == Errc::damaged) code = Errc::damaged;
    tried += concat("\n    ", printable(path.string()), ": ", used.error().message);
    return used;
  }

  Errc code = Errc::file;  // Errc::damaged once a file has been found so
  std::string tried;       // an indented line for each path, with what was wrong there
};

std::vector<fs::path> places_of(const Image& outlined) {
  const fs::path relative = to_path(outlined.pack);
  std::vector<fs::path> folders = outlined.home;
  std::ranges::move(path_list_setting("HIP_FATBIN_PACK_PATH"), std::back_inserter(folders));
  std::vector<fs::path> places;
  for (const fs::path& folder : folders) {
    add_once(places, folder / relative);
    add_once(places, folder / relative.filename());
  }
  return places;
}

constexpr std::string_view kPlaceholder = "@GFXARCH@";

// Each subset of each target's features, the most specific first.
std::vector<std::string> spellings_of(std::span<const TargetId> targets) {
  const auto stated = [](Feature state) { return state == Feature::unsupported ? Feature::any : state; };
  std::vector<std::string> names;
  for (const TargetId& target : targets) {
    if (target.architecture != Architecture::amdgcn) continue;
    for (const Feature sramecc : {stated(target.sramecc), Feature::any}) {
      for (const Feature xnack : {stated(target.xnack), Feature::any}) {
        names.push_back(to_string({target.architecture, target.processor, sramecc, xnack}));
      }
    }
  }
  return names;
}

// What the first placeholder stands for in the names that exist on disk.
std::vector<std::string> spellings_on_disk(const std::string& pattern) {
  const std::size_t at = pattern.find(kPlaceholder);
  const fs::path before = to_path(pattern.substr(0, at));
  const std::string prefix = before.filename().string();
  const std::string after = pattern.substr(at + kPlaceholder.size());
  const std::string suffix = after.substr(0, after.find('/'));
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(before.has_parent_path() ? before.parent_path() : ".", error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (name.size() > prefix.size() + suffix.size() && name.starts_with(prefix) && name.ends_with(suffix)) {
      names.push_back(name.substr(prefix.size(), name.size() - prefix.size() - suffix.size()));
    }
  }
  std::ranges::sort(names);
  if (names.empty()) names.emplace_back(kPlaceholder);  // so that the error shows where it looked
  return names;
}

std::string filled_in(std::string pattern, std::string_view target) {
  for (std::size_t at = 0; (at = pattern.find(kPlaceholder, at)) != pattern.npos; at += target.size()) {
    pattern.replace(at, kPlaceholder.size(), target);
  }
  return pattern;
}

std::vector<fs::path> patterns_of(const KpackReference& reference, const HomeFolders& home) {
  if (std::vector<fs::path> only = path_list_setting("ROCM_KPACK_PATH"); !only.empty()) return only;
  std::vector<fs::path> patterns = path_list_setting("ROCM_KPACK_PATH_PREFIX");
  for (const std::string_view text : reference.search_paths) {
    const fs::path path = to_path(text);
    if (path.is_absolute()) patterns.push_back(path);
    for (const fs::path& folder : home) patterns.push_back(folder / path);
  }
  return patterns;
}

std::vector<fs::path> archives_of(const KpackReference& reference, const HomeFolders& home,
                                  std::span<const TargetId> targets) {
  std::vector<fs::path> archives;
  for (const fs::path& path : patterns_of(reference, home)) {
    const std::string pattern = path.string();
    if (pattern.find(kPlaceholder) == pattern.npos) {
      add_once(archives, path);
      continue;
    }
    for (const std::string& name : targets.empty() ? spellings_on_disk(pattern) : spellings_of(targets)) {
      add_once(archives, to_path(filled_in(pattern, name)));
    }
  }
  return archives;
}

Status collect(const fs::path& archive, const std::string& module, std::vector<Image>& found) {
  HFB_TRY(const auto mapping, MappedFile::open(archive));
  HFB_TRY(std::vector<FatBinary> modules, read_kpack(mapping->bytes(), module));
  if (modules.empty()) return fail(Errc::file, "it does not hold that module");
  for (Image& image : modules.front().images) {
    if (std::ranges::find(found, image.target, &Image::target) != found.end()) continue;
    image.side_file = SideFile{archive.string(), offset_in(mapping->bytes(), image.stored), mapping};
    found.push_back(std::move(image));
  }
  return {};
}

}  // namespace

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

Status search_for_pack(const Image& outlined, const UseFile& use) {
  FileSearch search;
  for (const fs::path& path : places_of(outlined)) {
    const Status used = search.try_at(path, use);
    if (used || used.error().code == Errc::out_of_memory) return used;
  }
  return fail(search.code, "its pack ", printable(outlined.pack),
              search.code == Errc::file ? " was not found" : " was refused", search.tried,
              "\n    Put the pack that was made with this binary beside it, or its folder on HIP_FATBIN_PACK_PATH.");
}

Result<Image> find_in_pack(Bytes bytes, const Image& outlined) {
  HFB_TRY(const Pack pack, Pack::open(bytes));
  HFB_TRY(std::optional<Image> packed, pack.find(*outlined.hash));
  if (!packed) return fail(Errc::damaged, "the pack is stale: it lacks the image ", to_string(*outlined.hash));
  if (packed->size != outlined.size) return fail(Errc::damaged, "the pack is damaged: it gives the image another size");
  return *std::move(packed);
}

Result<std::vector<Image>> find_kpack_images(const KpackReference& reference, const HomeFolders& home,
                                             std::span<const TargetId> targets) {
  std::vector<Image> found;
  FileSearch search;
  for (const fs::path& archive : archives_of(reference, home, targets)) {
    std::ignore = search.try_at(archive, [&](const fs::path& path) { return collect(path, reference.module, found); });
  }
  if (!found.empty()) return found;
  return fail(search.code, "its device code is in .kpack archives, and none was found with ",
              printable(reference.module), search.tried);
}

}  // namespace hfb
