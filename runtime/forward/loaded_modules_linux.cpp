#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <array>
#include <climits>
#include <span>

#include "runtime/base/os/address_space.h"
#include "runtime/base/os/module_walk_linux.h"
#include "runtime/forward/loaded_modules.h"

namespace hfb::forward {
namespace {

// Text that stays valid if another thread unloads the module that it came from.
class PathCopy {
 public:
  explicit PathCopy(std::string_view text) : size_(text.copy(letters_.data(), letters_.size())) {}
  std::string_view text() const { return {letters_.data(), size_}; }

 private:
  std::array<char, PATH_MAX> letters_{};
  std::size_t size_;
};

// `visit` takes a module's path, which is empty for the program, its dynamic section, and `add`.
template <class T>
std::vector<T> collect_from_sections(auto visit) {
  return collect_from_modules<T>([&](const dl_phdr_info& module, auto add) {
    for (const auto& header : std::span(module.dlpi_phdr, module.dlpi_phnum)) {
      if (header.p_type != PT_DYNAMIC) continue;
      const auto* entries = reinterpret_cast<const Elf64_Dyn*>(module.dlpi_addr + header.p_vaddr);
      visit(module.dlpi_name, DynamicSection{entries, module.dlpi_addr}, add);
    }
  });
}

void for_each_string(const DynamicSection& section, Elf64_Sxword tag, auto visit) {
  const Elf64_Dyn* table = section.entries;
  while (table->d_tag != DT_NULL && table->d_tag != DT_STRTAB) ++table;
  // The loader relocates this entry unless the section is read-only.
  const Elf64_Addr start = table->d_un.d_ptr + (table->d_un.d_ptr < section.base ? section.base : 0);
  for (const Elf64_Dyn* entry = section.entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) visit(reinterpret_cast<const char*>(start + entry->d_un.d_val));
  }
}

// Absent for what only the loader could resolve, and for a folder that a privileged process must not trust.
std::optional<std::filesystem::path> expand_run_path(std::string_view folder, const void* in_module) {
  if (folder.starts_with('/')) return folder;
  for (const std::string_view origin : {"$ORIGIN", "${ORIGIN}"}) {
    if (!folder.starts_with(origin) || getauxval(AT_SECURE) != 0) continue;
    if (const auto file = file_behind(in_module))
      return concat(file->parent_path().string(), folder.substr(origin.size()));
  }
  return std::nullopt;
}

}  // namespace

std::vector<const char*> DynamicSection::strings(Elf64_Sxword tag) const {
  std::vector<const char*> found;
  for_each_string(*this, tag, [&](const char* text) { found.push_back(text); });
  return found;
}

bool DynamicSection::has(Elf64_Sxword tag, std::string_view start) const {
  bool found = false;
  for_each_string(*this, tag, [&](std::string_view text) { found = found || text.starts_with(start); });
  return found;
}

std::vector<LoadedLibrary> loaded_libraries(std::string_view name) {
  struct Match {
    PathCopy path;
    bool needs_core;
  };
  const auto match = [&](std::string_view path, const DynamicSection& section, auto add) {
    const std::string_view file = path.substr(path.rfind('/') + 1);
    if (!file.starts_with("lib") || !file.substr(3).starts_with(name)) return;
    add(Match{PathCopy(path), section.has(DT_NEEDED, kCoreSoname)});
  };
  std::vector<LoadedLibrary> found;
  for (const auto& [path, needs_core] : collect_from_sections<Match>(match))
    found.push_back({std::string(path.text()), needs_core});
  return found;
}

std::vector<std::filesystem::path> run_paths_of_dependants(std::string_view needed) {
  struct Entry {
    PathCopy folder;
    const Elf64_Dyn* in_module;
  };
  const auto list = [&](std::string_view, const DynamicSection& section, auto add) {
    if (!section.has(DT_NEEDED, needed)) return;
    for_each_string(section, section.has(DT_RUNPATH, "") ? DT_RUNPATH : DT_RPATH, [&](std::string_view rest) {
      while (!rest.empty()) {
        const std::string_view folder = rest.substr(0, rest.find(':'));
        add(Entry{PathCopy(folder), section.entries});
        rest.remove_prefix(std::min(rest.size(), folder.size() + 1));
      }
    });
  };
  std::vector<std::filesystem::path> folders;
  for (const auto& [folder, in_module] : collect_from_sections<Entry>(list)) {
    if (auto expanded = expand_run_path(folder.text(), in_module)) folders.push_back(*std::move(expanded));
  }
  return folders;
}

}  // namespace hfb::forward
