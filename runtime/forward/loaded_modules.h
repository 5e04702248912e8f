// The ELF modules of this process.
#pragma once

#include <elf.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace hfb::forward {

inline constexpr std::string_view kCoreSoname = "libhip_fatbin.so";

// Valid while its module is loaded.
struct DynamicSection {
  const Elf64_Dyn* entries;
  Elf64_Addr base;  // of the module

  std::vector<const char*> strings(Elf64_Sxword tag) const;

  // Whether one of those starts so.
  bool has(Elf64_Sxword tag, std::string_view start) const;
};

struct LoadedLibrary {
  std::string path;
  bool needs_core;
};

// Those whose file's name starts with "lib" and `name`, in the order of loading.
std::vector<LoadedLibrary> loaded_libraries(std::string_view name);

// The folders in the run paths of the modules that need a library whose name starts so, with $ORIGIN filled in.
std::vector<std::filesystem::path> run_paths_of_dependants(std::string_view needed);

}  // namespace hfb::forward
