#include "tools/check/libraries.h"

#include <algorithm>
#include <deque>
#include <set>

#include "runtime/base/settings.h"
#include "runtime/format/host/elf_file.h"
#include "tools/check/loader.h"

namespace hfb::tool {
namespace {

using Folders = std::vector<Path>;

Path with_tokens(std::string_view text, const Path& origin) {
  return expand_tokens(
      text, [&](std::string_view token) { return token == "ORIGIN" ? origin.string() : system_token(token); });
}

Folders expand(std::string_view list, const Path& origin) {
  Folders folders;
  if (list.empty()) return folders;
  for (const std::string_view folder : split(list, ':')) folders.push_back(with_tokens(folder, origin));
  return folders;
}

// The loader passes over a file for another machine.
bool is_library_for(const Path& path, std::uint16_t machine) {
  const auto file = MappedFile::open(path);
  if (!file) return false;
  const Result<ElfHeader> header = read_elf_header((*file)->bytes());
  return header && header->e_machine == machine && header->is_64_bit_little_endian();
}

bool is_hip_runtime(std::string_view name) {
  return name.starts_with("libamdhip64.so") || name.starts_with("libhip_fatbin.so");
}

class Walk {
 public:
  NeededLibraries from(const OpenedFile& program) && {
    // The kernel resolves links to the program, and the loader resolves none to a library.
    std::error_code ignored;
    const Path origin = canonical(program.path, ignored).parent_path();
    library_path_ = expand(setting("LD_LIBRARY_PATH").value_or(""), origin);
    names_.emplace(program.inventory.linkage.soname);
    pending_.push_back({program.path, origin, program.inventory.linkage, {}});
    for (; !pending_.empty(); pending_.pop_front()) visit(pending_.front());
    return std::move(result_);
  }

 private:
  struct Module {
    Path path;
    Path origin;
    Linkage linkage;
    Folders inherited;  // the DT_RPATH of the modules that led here
  };

  void visit(const Module& module) {
    const Linkage& linkage = module.linkage;
    Folders rpath = expand(linkage.runpath.empty() ? linkage.rpath : "", module.origin);
    rpath.insert(rpath.end(), module.inherited.begin(), module.inherited.end());
    for (const std::string_view name : linkage.libraries) {
      if (is_hip_runtime(name) || !names_.emplace(name).second) continue;
      const std::optional<Path> path = locate(name, module, rpath);
      if (!path) {
        result_.missing.push_back({std::string(name), module.path});
      } else if (Result<OpenedFile> library = OpenedFile::open(*path)) {
        names_.emplace(library->inventory.linkage.soname);
        pending_.push_back({*path, absolute(*path).parent_path(), library->inventory.linkage, rpath});
        result_.found.push_back(*std::move(library));
      } else {
        result_.unreadable.push_back(library.error());
      }
    }
  }

  std::optional<Path> locate(std::string_view name, const Module& module, const Folders& rpath) const {
    std::vector<Path> candidates;
    const auto look_in = [&](const Folders& folders) {
      for (const Path& folder : folders) candidates.push_back(folder / name);
    };
    if (name.find('/') != name.npos) {
      candidates.push_back(with_tokens(name, module.origin));
    } else {
      if (module.linkage.runpath.empty()) look_in(rpath);
      look_in(library_path_);
      look_in(expand(module.linkage.runpath, module.origin));
      if (cache_) std::ranges::move(look_up_in_loader_cache((*cache_)->bytes(), name), std::back_inserter(candidates));
      look_in({"/lib64", "/usr/lib64", "/lib", "/usr/lib"});
    }
    for (const Path& path : candidates) {
      if (is_library_for(path, module.linkage.machine)) return path;
    }
    return std::nullopt;
  }

  Result<std::shared_ptr<const MappedFile>> cache_ = MappedFile::open("/etc/ld.so.cache");
  Folders library_path_;
  std::set<std::string, std::less<>> names_;  // a name that is loaded already is not looked for again
  std::deque<Module> pending_;
  NeededLibraries result_;
};

}  // namespace

NeededLibraries find_needed_libraries(const OpenedFile& program) { return Walk().from(program); }

}  // namespace hfb::tool
