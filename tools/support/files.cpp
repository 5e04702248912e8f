#include "tools/support/files.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "runtime/base/os/mapped_file.h"

namespace hfb::tool {
namespace {

Path make_unique_folder(std::string pattern) {
  if (!mkdtemp(pattern.data())) throw std::system_error(errno, std::generic_category(), "cannot create " + pattern);
  return pattern;
}

}  // namespace

Result<std::string> read_file(const Path& path) {
  HFB_TRY(const auto file, MappedFile::open(path));
  return std::string(as_text(file->bytes()));
}

Result<std::string> read_stream(const Path& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> opened(path == "-" ? nullptr : std::fopen(path.c_str(), "re"),
                                                     std::fclose);
  FILE* const file = path == "-" ? stdin : opened.get();
  std::string text;
  std::array<char, BUFSIZ> block{};
  while (file && !std::feof(file) && !std::ferror(file))
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file));
  if (!file || std::ferror(file)) return fail(Errc::file, "cannot read ", shown(path), ": ", std::strerror(errno));
  return text;
}

Status write_file(const Path& path, Bytes content) {
  std::ofstream file(path, std::ios::binary);
  file << as_text(content);
  file.close();
  if (!file) return fail(Errc::file, "cannot write ", shown(path), ": ", std::strerror(errno));
  return {};
}

Status check_not_overwritten(const Path& input, const Path& output) {
  std::error_code absent;
  if (!equivalent(input, output, absent)) return {};
  return fail(Errc::invalid_argument, "the output would overwrite the input ", shown(input));
}

Status create_folder(const Path& folder) {
  std::error_code error;
  if (!folder.empty()) create_directories(folder, error);
  if (error) return fail(Errc::file, "cannot create ", shown(folder), ": ", error.message());
  return {};
}

Scratch::Scratch() {
  std::error_code error;
  const Path folder = std::filesystem::temp_directory_path(error);
  if (error) throw std::system_error(error, "cannot use the folder for temporary files, TMPDIR");
  path_ = make_unique_folder(absolute(folder) / "hip-fatbin-XXXXXX");
}

Scratch::Scratch(const Path& parent) : path_(make_unique_folder(parent / ".hip-fatbin-XXXXXX")) {}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

Result<Layout> own_layout() {
  const Path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  // The build tree has the usual layout, whatever the installation was configured with.
  const auto beside = [&](const Path& installed, const Path& built) {
    return weakly_canonical(folder / (exists(folder / installed) ? installed : built));
  };
  Layout layout = {beside(HFB_BIN_TO_INCLUDE "/hip_fatbin", "../include/hip_fatbin"),
                   beside(HFB_BIN_TO_LIB "/libhip_fatbin.so", "../lib/libhip_fatbin.so").parent_path()};
  if (!exists(layout.headers / "hip/hip_runtime.h")) {
    return fail(Errc::file, "the HIP headers are missing from ", shown(layout.headers));
  }
  return layout;
}

std::string_view own_version() { return HFB_VERSION; }

}  // namespace hfb::tool
