#include "tools/support/folder.h"

#include <algorithm>
#include <set>

#include "runtime/format/amdgpu/code_object.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

// So that gfx90 is not found in gfx906.
bool has_word(std::string_view text, std::string_view word) {
  const auto is_boundary = [&](std::size_t at) {
    return at >= text.size() || !std::isalnum(static_cast<unsigned char>(text[at]));
  };
  for (std::size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    if (is_boundary(at - 1) && is_boundary(at + word.size())) return true;
  }
  return false;
}

}  // namespace

FolderContent read_folder(const Path& root) {
  FolderContent content{{root}};
  for (std::size_t index = 0; index < content.folders.size(); ++index) {
    const Path folder = content.folders[index];
    std::error_code error, gone;
    for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      (entry->is_symlink(gone)        ? content.links
       : entry->is_directory(gone)    ? content.folders
       : entry->is_regular_file(gone) ? content.files
                                      : content.others)
          .push_back(*entry);
    }
    if (error) content.errors.push_back(fail(Errc::file, "cannot read ", shown(folder), ": ", error.message()));
  }
  for (auto* list : {&content.folders, &content.files, &content.links, &content.others}) std::ranges::sort(*list);
  return content;
}

std::vector<Path> FolderContent::distinct_files() const {
  std::error_code dangling;
  std::vector<Path> distinct = files;
  std::set<Path> seen;
  for (const Path& file : files) seen.insert(canonical(file, dangling));
  for (const Path& link : links) {
    if (is_regular_file(link, dangling) && seen.insert(canonical(link, dangling)).second) distinct.push_back(link);
  }
  std::ranges::sort(distinct);
  return distinct;
}

std::size_t visit_files(const Path& root, std::string activity, const std::function<void(const OpenedFile&)>& visit,
                        const std::function<void(const Error&)>& report) {
  const FolderContent content = read_folder(root);
  std::ranges::for_each(content.errors, report);
  const std::vector<Path> paths = content.distinct_files();
  Progress progress(std::move(activity), paths.size());
  for (const Path& path : paths) {
    progress.advance();
    const Result<OpenedFile> file = OpenedFile::open(path);
    if (file && !file->inventory.fat_binaries.empty()) progress.erase();
    if (file) visit(*file);
    // The members of a thin archive are files of their own.
    if (!file && file.error().code != Errc::unsupported) report(file.error());
  }
  return paths.size();
}

std::optional<Path> folder_above_name(const Path& root, const Path& path, std::string_view processor) {
  Path folder = root;
  for (const Path& part : path.lexically_relative(root)) {
    if (has_word(part.native(), processor)) return folder;
    folder /= part;
  }
  return std::nullopt;
}

std::optional<PerTargetFile> as_per_target_file(const Path& root, const OpenedFile& file) {
  const std::vector<FatBinary>& binaries = file.inventory.fat_binaries;
  if (!is_device_code_alone(file.inventory.file) || binaries.size() != 1 || binaries[0].images.empty())
    return std::nullopt;
  const TargetId& target = binaries[0].images[0].target;
  const auto is_alike = [&](const Image& image) {
    return image.target.architecture == Architecture::amdgcn && image.target.processor == target.processor;
  };
  if (target.processor.empty() || !std::ranges::all_of(binaries[0].images, is_alike)) return std::nullopt;
  const std::optional<Path> library = folder_above_name(root, file.path, target.processor);
  return library ? std::optional(PerTargetFile{*library, target}) : std::nullopt;
}

std::string describe_folder(const Path& root, std::size_t with_code, std::size_t files) {
  return concat(styled(Style::bold, shown(root)), ": ",
                with_code > 0 ? concat("device code in ", with_code, " of ") : "no device code in ",
                counted(files, "file"));
}

std::string name_in_folder(const Path& root, const Path& path, std::size_t per_target_files) {
  const std::string name = shown(path.lexically_relative(root));
  return per_target_files == 0 ? name : concat(name, "/ (", counted(per_target_files, "per-target file"), ')');
}

bool is_device_code_alone(Bytes file) { return is_bundle(file) || is_code_object(file); }

bool in_natural_order(const std::string& left, const std::string& right) {
  const auto key = [](std::string_view name) {
    const std::string_view processor = name.substr(0, name.find(':'));
    const bool is_chip = processor.starts_with("gfx") && processor.find('-') == processor.npos;
    return std::tuple(!is_chip, is_chip ? processor.size() : 0, name);
  };
  return key(left) < key(right);
}

}  // namespace hfb::tool
