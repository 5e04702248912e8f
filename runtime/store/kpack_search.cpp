#include "runtime/store/kpack_search.h"

#include <algorithm>

#include "runtime/base/os/paths.h"
#include "runtime/base/settings.h"

namespace hfb {
namespace {

namespace fs = std::filesystem;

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

Status collect(const fs::path& archive, const std::string& module, std::vector<KpackImage>& found) {
  HFB_TRY(const auto mapping, MappedFile::open(archive));
  HFB_TRY(std::vector<FatBinary> modules, read_kpack(mapping->bytes(), module));
  if (modules.empty()) return fail(Errc::file, "it does not hold that module");
  for (DeviceImage& image : modules.front().images) {
    const auto is_same = [&](const KpackImage& other) { return other.image.entry.target == image.entry.target; };
    if (std::ranges::none_of(found, is_same)) found.push_back({std::move(image), archive, mapping});
  }
  return {};
}

}  // namespace

Result<std::vector<KpackImage>> find_kpack_images(const KpackReference& reference, const HomeFolders& home,
                                                  std::span<const TargetId> targets) {
  std::vector<KpackImage> found;
  FileSearch search;
  for (const fs::path& archive : archives_of(reference, home, targets)) {
    std::ignore = search.try_at(archive, [&](const fs::path& path) { return collect(path, reference.module, found); });
  }
  if (!found.empty()) return found;
  return fail(search.code, "its device code is in .kpack archives, and none was found with ",
              printable(reference.module), search.tried);
}

}  // namespace hfb
