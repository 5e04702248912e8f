// The files in a folder and in those below it, and the libraries that keep a file for each processor.
#pragma once

#include "tools/support/opened_file.h"

namespace hfb::tool {

// Each list is sorted, and its paths start with the root. No link is followed.
struct FolderContent {
  std::vector<Path> folders;  // the root first
  std::vector<Path> files, links, others;
  std::vector<Error> errors;  // for the folders that cannot be read

  // For reading: each file once, under its own name if the folder has that too and not only a link to it.
  std::vector<Path> distinct_files() const;
};

FolderContent read_folder(const Path& root);

// Calls `visit` for each file in the folder that can be read, with progress on a terminal. Returns how many it tried.
std::size_t visit_files(const Path& root, std::string activity, const std::function<void(const OpenedFile&)>& visit,
                        const std::function<void(const Error&)>& report);

// Libraries such as rocBLAS keep code objects in files of their own, and open those that have their GPU's name in their
// path. This is the folder above the first part of `path` below `root` that has that name. Absent if none has.
std::optional<Path> folder_above_name(const Path& root, const Path& path, std::string_view processor);

struct PerTargetFile {
  Path library;  // that folder
  TargetId target;
};

// Absent unless the file is nothing but code for one AMD processor, and is named for it.
std::optional<PerTargetFile> as_per_target_file(const Path& root, const OpenedFile& file);

// "lib: device code in 2 of 40 files".
std::string describe_folder(const Path& root, std::size_t with_code, std::size_t files);

// For a row of a table. `path` is a file, or else a library with that many per-target files.
std::string name_in_folder(const Path& root, const Path& path, std::size_t per_target_files);

// A bundle or a bare code object, with no host file around it.
bool is_device_code_alone(Bytes file);

// gfx906 comes before gfx1030.
bool in_natural_order(const std::string& left, const std::string& right);

}  // namespace hfb::tool
