#include <algorithm>

#include "runtime/base/log.h"
#include "runtime/base/settings.h"
#include "runtime/forward/loaded_modules.h"
#include "runtime/forward/rocm_library.h"

namespace hfb::forward {
namespace {

std::string soname_of(std::string_view name, int major) { return concat("lib", name, ".so.", major); }

// The copy that is loaded already, or else the files that exist, best first.
std::vector<std::filesystem::path> rocm_candidates(std::string_view name, int major) {
  using std::filesystem::path;
  // Python's wheels ship their copy of ROCm with no versions in the files' names.
  const std::string bare = concat("lib", name, ".so");
  const std::string soname = soname_of(name, major);

  std::vector<path> candidates;
  for (const LoadedLibrary& loaded : loaded_libraries(name)) {
    const std::string file = path(loaded.path).filename();
    if (file == bare || file.starts_with(soname)) return {loaded.path};
  }
  for (const path& folder : path_list_setting("LD_LIBRARY_PATH")) candidates.push_back(folder / soname);
  for (const path& folder : run_paths_of_dependants("libamdhip64.so")) {
    candidates.insert(candidates.end(), {folder / soname, folder / bare});
  }
  const std::string chosen = setting("ROCM_PATH").value_or("");
  const path installation = chosen.empty() ? "/opt/rocm" : chosen;
  candidates.insert(candidates.end(), {installation / "lib" / soname, installation / "lib64" / soname});
  std::erase_if(candidates, [](const path& candidate) {
    std::error_code absent;
    return !exists(candidate, absent);
  });
  return candidates;
}

}  // namespace

std::optional<std::filesystem::path> find_rocm_library(std::string_view name, int major) {
  const std::vector<std::filesystem::path> candidates = rocm_candidates(name, major);
  return candidates.empty() ? std::nullopt : std::optional(candidates.front());
}

Result<SharedLibrary> open_rocm_library(std::string_view name, int major) {
  std::string refusals;
  for (const std::filesystem::path& candidate : rocm_candidates(name, major)) {
    Result<SharedLibrary> opened = SharedLibrary::open(candidate);
    if (opened) return opened;
    log(LogLevel::info, "passing over ", printable(candidate.string()), ": ", opened.error().message);
    refusals += concat(opened.error().message, "; ");
  }
  Result<SharedLibrary> opened = SharedLibrary::open(soname_of(name, major));
  if (opened) return opened;
  return fail(opened.error().code, refusals, opened.error().message, ". ROCM_PATH can name the ROCm that has it.");
}

}  // namespace hfb::forward
