#include <algorithm>

#include "runtime/base/log.h"
#include "runtime/base/settings.h"
#include "runtime/forward/loaded_modules.h"
#include "runtime/forward/rocm_library.h"

namespace hfb::forward {

Result<SharedLibrary> open_rocm_library(std::string_view name, int major) {
  using std::filesystem::path;
  // Python's wheels ship their copy of ROCm with no versions in the files' names.
  const std::string bare = concat("lib", name, ".so");
  const std::string soname = concat(bare, '.', major);

  std::vector<path> candidates;
  for (const LoadedLibrary& loaded : loaded_libraries(name)) {
    const std::string file = path(loaded.path).filename();
    if (file == bare || file.starts_with(soname)) return SharedLibrary::open(loaded.path);
  }
  for (const path& folder : path_list_setting("LD_LIBRARY_PATH")) candidates.push_back(folder / soname);
  for (const path& folder : run_paths_of_dependants("libamdhip64.so")) {
    candidates.insert(candidates.end(), {folder / soname, folder / bare});
  }
  const std::string chosen = setting("ROCM_PATH").value_or("");
  const path installation = chosen.empty() ? "/opt/rocm" : chosen;
  candidates.insert(candidates.end(), {installation / "lib" / soname, installation / "lib64" / soname});

  std::string refusals;
  for (const path& candidate : candidates) {
    if (std::error_code absent; !exists(candidate, absent)) continue;
    Result<SharedLibrary> opened = SharedLibrary::open(candidate);
    if (opened) return opened;
    log(LogLevel::info, "passing over ", printable(candidate.string()), ": ", opened.error().message);
    refusals += concat(opened.error().message, "; ");
  }
  Result<SharedLibrary> opened = SharedLibrary::open(soname);
  if (opened) return opened;
  return fail(opened.error().code, refusals, opened.error().message, ". ROCM_PATH can name the ROCm that has it.");
}

}  // namespace hfb::forward
