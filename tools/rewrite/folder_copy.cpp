#include "tools/rewrite/folder_copy.h"

#include <sys/stat.h>

#include <iostream>
#include <map>
#include <ranges>

#include "runtime/format/pack/pack.h"
#include "tools/support/folder.h"
#include "tools/support/process.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

namespace fs = std::filesystem;

bool is_interrupted() {
  const sigset_t watched = interrupts();
  sigset_t pending;
  sigpending(&pending);
  sigandset(&pending, &pending, &watched);
  return sigisemptyset(&pending) == 0;
}

Result<Path> check_destination(const Path& input, const Path& typed) {
  Path output = weakly_canonical(absolute(typed));
  if (!output.has_filename()) output = output.parent_path();
  const Path way = output.lexically_relative(canonical(input));
  if (*way.begin() != "..") return fail(Errc::invalid_argument, shown(typed), " lies inside the input");
  if (exists(output) && !(is_directory(output) && is_empty(output))) {
    return fail(Errc::invalid_argument, shown(typed), " exists; for a folder, -o takes a new or an empty one");
  }
  return output;
}

std::uint64_t size_of_files(const Path& folder) {
  std::uint64_t size = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_symlink() && entry.is_regular_file()) size += entry.file_size();
  }
  return size;
}

class Copier {
 public:
  Copier(const Path& input, const Path& output, const FolderRewriter& rewriter)
      : input_(input), output_(output), rewriter_(rewriter) {}

  Status run() {
    const FolderContent content = read_folder(input_);
    if (!content.errors.empty()) return content.errors.front();
    for (const Path& folder : content.folders) create_directories(place_of(folder));

    // A pack goes last, when it is known whether its binary has been given new ones.
    std::vector<Path> files = content.files;
    std::ranges::stable_partition(files, [](const Path& file) { return file.extension() != kPackExtension; });
    Progress progress("Writing", files.size());
    for (const Path& file : files) {
      progress.advance();
      if (is_interrupted()) return fail(Errc::file, "interrupted");
      HFB_CHECK(add(file));
    }
    for (const Path& link : content.links) add_link(link);
    for (const Path& other : content.others) print_warnings(other, {"it is no file, folder or link, and is left out"});
    // Inner ones first, since an outer one may turn out not to be searchable.
    for (const Path& folder : std::views::reverse(content.folders))
      permissions(place_of(folder), mode_for_copy_of(folder));
    return {};
  }

  std::size_t rewritten = 0, dropped = 0;

 private:
  Path place_of(const Path& path) const { return output_ / path.lexically_relative(input_); }
  bool is_dropped(const Path& path) const { return rewriter_.drops && rewriter_.drops(path); }

  bool is_spent_pack(const Path& path) const {
    return path.extension() == kPackExtension && (read_.holds(path) || exists(place_of(path)));
  }

  // The same place as a path that starts with the input's. Absent if it lies outside.
  std::optional<Path> inside_input(const Path& real) const {
    const Path way = real.lexically_relative(canonical(input_));
    return way.empty() || *way.begin() == ".." ? std::nullopt : std::optional(input_ / way);
  }

  // One that leads into the folder leads into the copy, or goes with its file.
  void add_link(const Path& link) {
    std::error_code dangling;
    const std::optional<Path> file = inside_input(canonical(link, dangling));
    if (is_dropped(link) || is_spent_pack(link) || (file && !is_directory(*file) && is_dropped(*file))) return;
    const bool names_the_input = file && read_symlink(link).is_absolute();
    create_symlink(names_the_input ? file->lexically_relative(link.parent_path()) : read_symlink(link), place_of(link));
  }

  Status add(const Path& path) {
    if (is_spent_pack(path)) return {};
    if (is_dropped(path)) return ++dropped, Status();
    const Path place = place_of(path);
    // Names of one file stay so, unless they are in two folders, each of which may need packs of its own.
    if (struct stat file{}; stat(path.c_str(), &file) == 0 && file.st_nlink > 1) {
      const auto [first, is_new] = written_.try_emplace({file.st_dev, file.st_ino, place.parent_path()}, place);
      if (!is_new) return create_hard_link(first->second, place), Status();
    }
    const Result<OpenedFile> file = OpenedFile::open(path);
    if (!file && file.error().code == Errc::file) return file.error();
    if (!file) print_error(concat("warning: ", file.error().message, "; it is copied as it is"));
    const bool has_code = file && !file->inventory.fat_binaries.empty();
    HFB_TRY(const bool is_rewritten, has_code ? rewriter_.rewrite(*file, place, read_) : false);
    if (is_rewritten) return ++rewritten, Status();
    copy_file(path, place);
    permissions(place, mode_for_copy_of(path));
    return {};
  }

  const Path& input_;
  const Path& output_;
  const FolderRewriter& rewriter_;
  Inputs read_;
  std::map<std::tuple<dev_t, ino_t, Path>, Path> written_;
};

}  // namespace

Status copy_folder(const Path& input, const Path& typed, const FolderRewriter& rewriter) {
  HFB_TRY(const Path output, check_destination(input, typed));
  HFB_CHECK(create_folder(output.parent_path()));
  const SignalsHeld held(interrupts());  // until the unfinished copy is gone
  const Scratch unfinished(output.parent_path());
  Copier copier(input, unfinished.path(), rewriter);
  HFB_CHECK(copier.run());
  const std::uint64_t size = size_of_files(unfinished.path());
  rename(unfinished.path(), output);
  std::cout << shown(typed) << ": " << byte_size(size) << " from " << byte_size(size_of_files(input)) << "; "
            << counted(copier.rewritten, "file") << " rewritten, " << copier.dropped << " left out\n";
  return {};
}

}  // namespace hfb::tool
