#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <span>

#include "runtime/base/address_space.h"
#include "runtime/forward/loaded_modules.h"

namespace hfb::forward {
namespace {

// `visit` takes a module's path, which is empty for the program, and its dynamic section.
void for_each_module(auto visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* data) {
        for (const auto& header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          if (header.p_type != PT_DYNAMIC) continue;
          const auto* entries = reinterpret_cast<const Elf64_Dyn*>(module->dlpi_addr + header.p_vaddr);
          (*static_cast<decltype(visit)*>(data))(module->dlpi_name, DynamicSection{entries, module->dlpi_addr});
        }
        return 0;
      },
      &visit);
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
  const Elf64_Dyn* table = entries;
  while (table->d_tag != DT_NULL && table->d_tag != DT_STRTAB) ++table;
  // The loader relocates this entry unless the section is read-only.
  const Elf64_Addr start = table->d_un.d_ptr + (table->d_un.d_ptr < base ? base : 0);
  std::vector<const char*> found;
  for (const Elf64_Dyn* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) found.push_back(reinterpret_cast<const char*>(start + entry->d_un.d_val));
  }
  return found;
}

bool DynamicSection::has(Elf64_Sxword tag, std::string_view start) const {
  return std::ranges::any_of(strings(tag), [&](std::string_view text) { return text.starts_with(start); });
}

std::vector<LoadedLibrary> loaded_libraries(std::string_view name) {
  std::vector<LoadedLibrary> found;
  for_each_module([&](std::string_view path, const DynamicSection& section) {
    const std::string_view file = path.substr(path.rfind('/') + 1);
    if (!file.starts_with("lib") || !file.substr(3).starts_with(name)) return;
    found.push_back({std::string(path), section.has(DT_NEEDED, kCoreSoname)});
  });
  return found;
}

std::vector<std::filesystem::path> run_paths_of_dependants(std::string_view needed) {
  std::vector<std::filesystem::path> folders;
  for_each_module([&](std::string_view, const DynamicSection& section) {
    if (!section.has(DT_NEEDED, needed)) return;
    std::vector<const char*> lists = section.strings(DT_RUNPATH);
    if (lists.empty()) lists = section.strings(DT_RPATH);
    for (const char* list : lists) {
      for (const std::string_view folder : split(list, ':')) {
        if (auto expanded = expand_run_path(folder, section.entries)) folders.push_back(*std::move(expanded));
      }
    }
  });
  return folders;
}

}  // namespace hfb::forward
