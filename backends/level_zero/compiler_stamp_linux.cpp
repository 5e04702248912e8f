#include <dlfcn.h>
#include <sys/stat.h>

#include <filesystem>
#include <memory>
#include <set>
#include <vector>

#include "backends/level_zero/compiler_stamp.h"
#include "runtime/base/text.h"

namespace hfb::level_zero {
namespace {

std::vector<std::filesystem::path> library_folders() {
  // Intel's own packages go here, which the dynamic loader knows only through its cache.
  std::vector<std::filesystem::path> folders = {"/usr/local/lib", "/usr/local/lib64"};
  const std::unique_ptr<void, int (*)(void*)> program(dlopen(nullptr, RTLD_LAZY), dlclose);
  Dl_serinfo sizes{};
  if (dlinfo(program.get(), RTLD_DI_SERINFOSIZE, &sizes) != 0) return folders;
  std::vector<Dl_serinfo> list(sizes.dls_size / sizeof sizes + 1, sizes);
  if (dlinfo(program.get(), RTLD_DI_SERINFO, list.data()) != 0) return folders;
  const Dl_serpath* paths = list.front().dls_serpath;
  for (unsigned index = 0; index < sizes.dls_cnt; ++index) folders.emplace_back(paths[index].dls_name);
  return folders;
}

}  // namespace

std::string compiler_stamp() {
  std::set<std::string> files;  // programs with other search paths still share a cache
  for (const std::filesystem::path& folder : library_folders()) {
    for (const char* name : {"libigc.so.1", "libigc.so.2"}) {
      struct stat file{};
      if (stat((folder / name).c_str(), &file) == 0) files.insert(concat(name, ' ', file.st_size, ' ', file.st_mtime));
    }
  }
  return join({files.begin(), files.end()}, ", ");
}

}  // namespace hfb::level_zero
