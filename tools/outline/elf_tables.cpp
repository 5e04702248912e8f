#include "tools/outline/elf_tables.h"

#include "runtime/format/host/host_binary.h"

namespace hfb::tool {
namespace {

Status read_segments(Bytes file, ElfTables& elf) {
  const Elf64_Ehdr& header = elf.header;
  if (header.e_phnum == 0) return {};
  if (header.e_phentsize != sizeof(Elf64_Phdr)) return fail(Errc::damaged, "its segment headers have the wrong size");
  HFB_TRY(const Bytes table, slice(file, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr), "the segment table"));
  for (const Elf64_Phdr& segment : rows_of<Elf64_Phdr>(table)) {
    if (segment.p_filesz > 0) HFB_CHECK(slice(file, segment.p_offset, segment.p_filesz, "a segment"));
    elf.segments.push_back(segment);
  }
  return {};
}

Status read_sections(Bytes file, ElfTables& elf) {
  const Elf64_Ehdr& header = elf.header;
  if (header.e_shoff == 0) return {};
  // The first row holds the numbers that are too large for the header.
  HFB_TRY(const auto first, read_at<Elf64_Shdr>(file, header.e_shoff, "the section table"));
  const std::uint64_t count = std::min(header.e_shnum != 0 ? header.e_shnum : first.sh_size, file.size());
  const std::uint64_t names = header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : first.sh_link;
  HFB_TRY(const Bytes table, slice(file, header.e_shoff, count * sizeof(Elf64_Shdr), "the section table"));
  for (const Located<Elf64_Shdr>& row : rows_of<Elf64_Shdr>(table)) {
    ElfSection& section = elf.sections.emplace_back(ElfSection{row});
    if (row.sh_type == SHT_NULL || row.sh_type == SHT_NOBITS) continue;
    HFB_TRY(section.bytes, slice(file, row.sh_offset, row.sh_size, "a section"));
  }
  if (names == SHN_UNDEF || names >= count) return {};
  for (ElfSection& section : elf.sections) {
    HFB_TRY(section.name, read_string(elf.sections[names].bytes, section.header.sh_name, "a section's name"));
  }
  return {};
}

}  // namespace

Result<ElfTables> ElfTables::read(Bytes file) {
  ElfTables elf{};
  HFB_TRY(elf.header, read_at<Elf64_Ehdr>(file, 0, "the ELF header"));
  HFB_CHECK(read_segments(file, elf));
  HFB_CHECK(read_sections(file, elf));
  return elf;
}

}  // namespace hfb::tool
