#include "runtime/base/os/mapped_file.h"
#include "runtime/base/os/system_windows.h"

namespace hfb {
namespace {

Error cannot_read(const std::filesystem::path& path, std::string_view cause) {
  return fail(Errc::file, "cannot read ", printable(windows::to_utf8(path.native())), ": ", cause);
}

std::string last_system_error() { return windows::error_text(GetLastError()); }

// 64 KiB, and not the size of a page.
std::uint64_t view_alignment() {
  SYSTEM_INFO system{};
  GetSystemInfo(&system);
  return system.dwAllocationGranularity;
}

}  // namespace

Result<std::shared_ptr<const MappedFile>> MappedFile::open(const std::filesystem::path& path,
                                                           std::optional<FileRange> range) {
  // The flag lets a folder open, so that it is refused for what it is.
  const windows::Handle file = windows::open_file(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (!file) return cannot_read(path, last_system_error());
  if (GetFileType(file.get()) != FILE_TYPE_DISK) return cannot_read(path, "not a regular file");
  FILE_STANDARD_INFO status{};
  if (!GetFileInformationByHandleEx(file.get(), FileStandardInfo, &status, sizeof status)) {
    return cannot_read(path, last_system_error());
  }
  if (status.Directory) return cannot_read(path, "not a regular file");

  const auto file_size = static_cast<std::uint64_t>(status.EndOfFile.QuadPart);
  const auto [offset, size] = range.value_or(FileRange{0, file_size});
  if (!fits(offset, size, file_size)) return cannot_read(path, "it has become shorter");

  std::shared_ptr<MappedFile> mapped(new MappedFile);
  if (size == 0) return mapped;
  const windows::Handle section(CreateFileMappingW(file.get(), nullptr, PAGE_READONLY, 0, 0, nullptr));
  if (!section) return cannot_read(path, last_system_error());
  const std::uint64_t lead = offset % view_alignment();
  const std::uint64_t start = offset - lead;
  const void* base = MapViewOfFile(section.get(), FILE_MAP_READ, static_cast<DWORD>(start >> 32),
                                   static_cast<DWORD>(start), lead + size);
  if (!base) return cannot_read(path, last_system_error());
  mapped->view_ = {static_cast<const std::byte*>(base), lead + size};
  mapped->bytes_ = mapped->view_.subspan(lead);
  return mapped;
}

MappedFile::~MappedFile() {
  if (!view_.empty()) UnmapViewOfFile(view_.data());
}

}  // namespace hfb
