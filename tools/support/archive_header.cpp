#include "tools/support/archive_header.h"

#include <charconv>

#include "runtime/format/host/archive.h"

namespace hfb::tool {

Result<std::vector<ArchiveTable>> read_archive_tables(Bytes archive) {
  std::vector<ArchiveTable> tables;
  for (std::uint64_t at = kArchiveMagic.size(); at < archive.size();) {
    HFB_TRY(const auto header, read_at<ArchiveHeader>(archive, at, "a member's header"));
    const std::string_view padded = as_text(archive).substr(at, header.name.size());
    const std::string_view name = padded.substr(0, padded.find(' '));
    if (name != "/" && name != "/SYM64/" && name != "//") break;
    std::uint64_t size = 0;
    std::from_chars(header.size.data(), header.size.data() + header.size.size(), size);
    HFB_TRY(const Bytes bytes, slice(archive, at + sizeof header, size, "a table of the archive"));
    tables.push_back({name, bytes});
    at = align_up(at + sizeof header + size, 2);
  }
  return tables;
}

Result<std::vector<Path>> read_thin_archive(Bytes archive) {
  HFB_TRY(const std::vector<ArchiveTable> tables, read_archive_tables(archive));
  std::vector<Path> files;
  for (const ArchiveTable& table : tables) {
    if (table.name != "//") continue;
    // Here every name counts as long.
    for (const std::string_view line : split(as_text(table.bytes), '\n')) {
      if (line.ends_with('/')) files.emplace_back(line.substr(0, line.size() - 1));
    }
  }
  return files;
}

}  // namespace hfb::tool
