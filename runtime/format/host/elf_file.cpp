#include "runtime/format/host/elf_file.h"

#include <tuple>

#include "runtime/format/host/host_binary.h"

namespace hfb {
namespace {

constexpr std::uint32_t kSectionUnused = 0;          // SHT_NULL
constexpr std::uint32_t kSectionOfNotes = 7;         // SHT_NOTE
constexpr std::uint16_t kNumberInFirstRow = 0xffff;  // SHN_XINDEX

struct NoteHeader {
  std::uint32_t n_namesz, n_descsz, n_type;
};

// Names may share their bytes, so a small file could otherwise take quadratic time to read.
class NameReader {
 public:
  NameReader(Bytes table, std::string_view what) : table_(table), what_(what) {}

  Result<std::string_view> read(std::uint64_t offset) {
    constexpr std::uint64_t kMostSharing = 64, kShortName = 256;
    HFB_TRY(const std::string_view name, read_string(table_, offset, what_));
    if (name.size() > kShortName) total_ += name.size();
    if (total_ <= kMostSharing * table_.size()) return name;
    return fail(Errc::damaged, "its long names overlap, and are over ", kMostSharing, " times as long as their table");
  }

 private:
  Bytes table_;
  std::string_view what_;
  std::uint64_t total_ = 0;
};

}  // namespace

Result<ElfHeader> read_elf_header(Bytes file) {
  if (!starts_with(file, kElfMagic)) return fail(Errc::damaged, "not an ELF file");
  return read_at<ElfHeader>(file, 0, "the ELF header");
}

Result<ElfFile> ElfFile::read(Bytes file) {
  ElfFile elf(file, "");
  HFB_TRY(elf.header, read_elf_header(file));
  HFB_CHECK(elf.read_section_table());
  HFB_CHECK(elf.read_sections());
  HFB_CHECK(elf.read_names());
  HFB_CHECK(elf.read_segment_table());
  return elf;
}

Result<ElfFile> ElfFile::read_image(Bytes bytes, std::string_view title) {
  ElfFile elf(bytes, title);
  HFB_TRY(elf.header, read_elf_header(bytes));
  HFB_CHECK(elf.read_segment_table());
  HFB_CHECK(elf.check_segments());
  HFB_CHECK(elf.read_section_table());
  HFB_CHECK(elf.read_sections());
  return elf;
}

Result<ElfFile> ElfFile::peek(Bytes file) {
  ElfFile elf(file, "");
  HFB_TRY(elf.header, read_elf_header(file));
  HFB_CHECK(elf.read_section_table());
  std::ignore = elf.read_names();
  return elf;
}

Result<Bytes> ElfFile::part(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
  if (fits(offset, size, file_.size())) return file_.subspan(offset, size);
  return out_of_bounds(concat(what, title_.empty() ? "" : " of ", title_), offset, size, file_.size());
}

Status ElfFile::read_segment_table() {
  if (header.e_phnum == 0) return {};
  HFB_TRY(const Bytes table, part(header.e_phoff, header.e_phnum * sizeof(SegmentHeader), "the segment table"));
  segments.resize(header.e_phnum);
  std::memcpy(segments.data(), table.data(), table.size());
  return {};
}

Status ElfFile::check_segments() const {
  if (!segments.empty() && header.e_phentsize != sizeof(SegmentHeader)) {
    return fail(Errc::damaged, "its segment headers have the wrong size");
  }
  for (const SegmentHeader& segment : segments) {
    if (segment.p_filesz > 0) HFB_CHECK(part(segment.p_offset, segment.p_filesz, "a segment"));
  }
  return {};
}

// The first row holds the numbers that are too large for the header.
Status ElfFile::read_section_table() {
  if (header.e_shoff == 0) return {};
  std::uint64_t count = header.e_shnum;
  if (const auto first = read_at<SectionHeader>(file_, header.e_shoff, "a section header"); first && count == 0) {
    count = std::min<std::uint64_t>(first->sh_size, file_.size());
  }
  HFB_TRY(const Bytes table, part(header.e_shoff, count * sizeof(SectionHeader), "the section table"));
  sections.reserve(count);
  for (const Located<SectionHeader>& row : rows_of<SectionHeader>(table)) sections.push_back({row});
  return {};
}

Status ElfFile::read_sections() {
  for (auto& [row, name, bytes] : sections) {
    if (row.sh_type == kSectionUnused || row.sh_type == kSectionWithoutBytes) continue;
    HFB_TRY(bytes, part(row.sh_offset, row.sh_size, "a section"));
  }
  return {};
}

Status ElfFile::read_names() {
  if (sections.empty()) return {};
  const std::uint32_t index = header.e_shstrndx == kNumberInFirstRow ? sections[0].header.sh_link : header.e_shstrndx;
  if (index == 0 || index >= sections.size()) return {};
  const SectionHeader& table = sections[index].header;
  HFB_TRY(const Bytes strings, part(table.sh_offset, table.size_in_file(), "a section"));
  NameReader names(strings, "a section's name");
  for (ElfSection& section : sections) {
    HFB_TRY(section.name, names.read(section.header.sh_name));
  }
  return {};
}

std::uint64_t ElfFile::size() const {
  std::uint64_t end = sizeof header;
  const auto reach = [&](std::uint64_t offset, std::uint64_t size) {
    if (size > 0) end = std::max(end, offset + size);
  };
  reach(header.e_phoff, segments.size() * sizeof(SegmentHeader));
  reach(header.e_shoff, sections.size() * sizeof(SectionHeader));
  for (const SegmentHeader& segment : segments) reach(segment.p_offset, segment.p_filesz);
  // Even an empty section must start within the file.
  for (const ElfSection& section : sections) {
    if (section.bytes.data()) end = std::max(end, offset_in(file_, section.bytes) + section.bytes.size());
  }
  return end;
}

Result<std::vector<NamedSymbol>> ElfFile::symbols(std::uint32_t table_type) const {
  std::vector<NamedSymbol> found;
  // ELF allows one table of each type.
  const auto table = std::ranges::find(sections, table_type, [](const ElfSection& one) { return one.header.sh_type; });
  if (table == sections.end()) return found;
  const std::uint32_t link = table->header.sh_link;
  if (link >= sections.size()) return fail(Errc::damaged, "there is no section ", link);
  NameReader names(sections[link].bytes, "a symbol's name");
  for (std::size_t at = sizeof(ElfSymbol); at < table->bytes.size(); at += sizeof(ElfSymbol)) {
    HFB_TRY(const auto symbol, read_at<ElfSymbol>(table->bytes, at, "a symbol"));
    HFB_TRY(const std::string_view name, names.read(symbol.st_name));
    found.push_back({symbol, name});
  }
  return found;
}

std::vector<Bytes> ElfFile::notes(std::string_view owner, std::uint32_t type) const {
  std::vector<Bytes> found;
  for (const ElfSection& section : sections) {
    if (section.header.sh_type != kSectionOfNotes) continue;
    const std::uint64_t alignment = section.header.sh_addralign == 8 ? 8 : 4;
    for (Bytes rest = section.bytes; rest.size() >= sizeof(NoteHeader);) {
      const NoteHeader note = *read_at<NoteHeader>(rest, 0, "a note");
      const std::uint64_t content = align_up(sizeof note + note.n_namesz, alignment);
      const std::uint64_t end = align_up(content + note.n_descsz, alignment);
      if (end > rest.size()) break;
      // The name's length counts its terminator.
      if (note.n_type == type && note.n_namesz == owner.size() + 1 && starts_with(rest.subspan(sizeof note), owner)) {
        found.push_back(rest.subspan(content, note.n_descsz));
      }
      rest = rest.subspan(end);
    }
  }
  return found;
}

}  // namespace hfb
