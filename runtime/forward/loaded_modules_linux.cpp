#include <link.h>

#include <algorithm>
#include <span>

#include "runtime/forward/loaded_modules.h"

namespace hfb::forward {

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
  struct Search {
    std::string_view name;
    std::vector<LoadedLibrary> found;
  } search{name, {}};
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* data) {
        auto& [name, found] = *static_cast<Search*>(data);
        const std::string_view path = module->dlpi_name;
        const std::string_view file = path.substr(path.rfind('/') + 1);
        if (!file.starts_with("lib") || !file.substr(3).starts_with(name)) return 0;
        for (const auto& header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          if (header.p_type != PT_DYNAMIC) continue;
          const DynamicSection section{reinterpret_cast<const Elf64_Dyn*>(module->dlpi_addr + header.p_vaddr),
                                       module->dlpi_addr};
          found.push_back({std::string(path), section.has(DT_NEEDED, kCoreSoname)});
        }
        return 0;
      },
      &search);
  return std::move(search.found);
}

}  // namespace hfb::forward
