#include "runtime/format/host/archive.h"

#include <libelf.h>

#include <charconv>
#include <memory>

namespace hfb {
namespace {

bool is_archive_table(std::string_view name) { return name == "/" || name == "//" || name == "/SYM64/"; }

}  // namespace

Result<std::vector<ArchiveMember>> read_archive(Bytes archive) {
  using Handle = std::unique_ptr<Elf, decltype(&elf_end)>;
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  const Handle whole(elf_memory(const_cast<char*>(as_text(archive).data()), archive.size()), &elf_end);
  if (!whole || elf_kind(whole.get()) != ELF_K_AR) return fail(Errc::damaged, "not an archive");

  std::vector<ArchiveMember> members;
  std::uint64_t end = kArchiveMagic.size();
  for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
    const Handle member(elf_begin(-1, command, whole.get()), &elf_end);
    const Elf_Arhdr* header = member ? elf_getarhdr(member.get()) : nullptr;
    if (!header) break;
    const auto offset = static_cast<std::uint64_t>(elf_getbase(member.get()));
    HFB_TRY(const Bytes bytes, slice(archive, offset, static_cast<std::uint64_t>(header->ar_size), "a member"));
    const std::string_view name = header->ar_name;
    if (!is_archive_table(name)) members.push_back({std::string(name), bytes});
    end = align_up(offset + bytes.size(), 2);
    command = elf_next(member.get());
  }
  // libelf ends the walk in the same way at the last member and at a broken one.
  if (end < archive.size()) return fail(Errc::damaged, "the archive's member at offset ", end, " cannot be read");
  return members;
}

Result<std::vector<ArchiveTable>> read_archive_tables(Bytes archive) {
  std::vector<ArchiveTable> tables;
  for (std::uint64_t at = kArchiveMagic.size(); at < archive.size();) {
    HFB_TRY(const auto header, read_at<ArchiveHeader>(archive, at, "a member's header"));
    const std::string_view padded = as_text(archive).substr(at, header.name.size());
    const std::string_view name = padded.substr(0, padded.find(' '));
    if (!is_archive_table(name)) break;
    std::uint64_t size = 0;
    std::from_chars(header.size.data(), header.size.data() + header.size.size(), size);
    HFB_TRY(const Bytes bytes, slice(archive, at + sizeof header, size, "a table of the archive"));
    tables.push_back({name, bytes});
    at = align_up(at + sizeof header + size, 2);
  }
  return tables;
}

Result<std::vector<std::string_view>> read_thin_archive(Bytes archive) {
  HFB_TRY(const std::vector<ArchiveTable> tables, read_archive_tables(archive));
  std::vector<std::string_view> files;
  for (const ArchiveTable& table : tables) {
    if (table.name != "//") continue;
    // Here every name counts as long.
    for (const std::string_view line : split(as_text(table.bytes), '\n')) {
      if (line.ends_with('/')) files.emplace_back(line.substr(0, line.size() - 1));
    }
  }
  return files;
}

}  // namespace hfb
