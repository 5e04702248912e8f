#include "tools/check/libraries.h"

#include <deque>
#include <set>

#include "runtime/base/settings.h"
#include "runtime/format/elf_layout.h"

namespace hfb::tool {
namespace {

using Folders = std::vector<Path>;

// The loader's cache: a header of 48 bytes with the count at 20, and then its rows. Strings count from the header.
class LoaderCache {
 public:
  LoaderCache() {
    const auto file = MappedFile::open("/etc/ld.so.cache");
    // Before glibc 2.32, a table in an older format comes first.
    const std::size_t start = file ? as_text((*file)->bytes()).find("glibc-ld.so.cache1.1") : std::string_view::npos;
    if (start == std::string_view::npos) return;
    file_ = *file;
    bytes_ = file_->bytes().subspan(start);
  }

  std::vector<Path> find(std::string_view name) const {
    std::vector<Path> paths;
    const auto count = read_at<std::uint32_t>(bytes_, kCountField, "the count");
    for (std::uint64_t index = 0; count && index < *count; ++index) {
      const auto row = read_at<Row>(bytes_, kHeaderSize + index * sizeof(Row), "a row");
      if (!row) break;
      const auto key = read_string(bytes_, row->name, "a name");
      if (!key || *key != name) continue;
      if (const auto path = read_string(bytes_, row->path, "a path")) paths.emplace_back(*path);
    }
    return paths;
  }

 private:
  static constexpr std::uint64_t kCountField = 20;
  static constexpr std::uint64_t kHeaderSize = 48;
  struct Row {
    std::uint32_t flags, name, path, unused;
    std::uint64_t capabilities;
  };

  std::shared_ptr<const MappedFile> file_;
  Bytes bytes_;
};

std::string with_origin(std::string text, const Path& origin) {
  for (const std::string_view token : {"${ORIGIN}", "$ORIGIN"}) {
    for (std::size_t at = 0; (at = text.find(token, at)) != text.npos; at += origin.native().size()) {
      text.replace(at, token.size(), origin.native());
    }
  }
  return text;
}

Folders expand(std::string_view list, const Path& origin) {
  Folders folders;
  if (list.empty()) return folders;
  for (const std::string_view folder : split(list, ':')) folders.emplace_back(with_origin(std::string(folder), origin));
  return folders;
}

// The loader passes over a file for another machine.
bool is_library_for(const Path& path, std::uint16_t machine) {
  const auto file = MappedFile::open(path);
  if (!file || !starts_with((*file)->bytes(), kElfMagic)) return false;
  const auto header = read_at<ElfHeader>((*file)->bytes(), 0, "the ELF header");
  constexpr std::uint8_t kClass64 = 2;
  return header && header->machine == machine && header->word_size == kClass64;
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
      candidates.emplace_back(with_origin(std::string(name), module.origin));
    } else {
      if (module.linkage.runpath.empty()) look_in(rpath);
      look_in(library_path_);
      look_in(expand(module.linkage.runpath, module.origin));
      for (Path& path : cache_.find(name)) candidates.push_back(std::move(path));
      look_in({"/lib64", "/usr/lib64", "/lib", "/usr/lib"});
    }
    for (const Path& path : candidates) {
      if (is_library_for(path, module.linkage.machine)) return path;
    }
    return std::nullopt;
  }

  LoaderCache cache_;
  Folders library_path_;
  std::set<std::string, std::less<>> names_;  // a name that is loaded already is not looked for again
  std::deque<Module> pending_;
  NeededLibraries result_;
};

}  // namespace

NeededLibraries find_needed_libraries(const OpenedFile& program) { return Walk().from(program); }

}  // namespace hfb::tool
