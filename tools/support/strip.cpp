#include "tools/support/strip.h"

#include <elf.h>

#include "runtime/format/amdgpu/code_object.h"

namespace hfb::tool {
namespace {

// No table of a code object needs more, and a damaged file must not choose how much is allocated.
constexpr std::uint64_t kWidestAlignment = 64;

template <class T>
void put(std::vector<std::byte>& out, std::uint64_t offset, const T& value) {
  std::memcpy(&out[offset], &value, sizeof value);
}

class Stripper {
 public:
  Stripper(Bytes image, const ElfFile& elf) : image_(image), elf_(elf) {
    std::uint32_t next = 0;
    for (const ElfSection& section : elf_.sections) numbers_.push_back(goes(section) ? SHN_UNDEF : next++);
  }

  Result<std::vector<std::byte>> run() && {
    append(out_, image_.first(end_of_loaded()));
    const std::uint64_t fixed = out_.size();
    std::vector<SectionHeader> table;
    for (const ElfSection& section : elf_.sections) {
      if (goes(section)) continue;
      SectionHeader& row = table.emplace_back(section.header);
      row.sh_link = renumbered(row.sh_link);
      if (is_relocations(row)) row.sh_info = renumbered(row.sh_info);
      if (!fits(row.sh_offset, section.bytes.size(), fixed)) row.sh_offset = add(section.bytes, row.sh_addralign);
      if (out_.size() > image_.size() + table.size() * kWidestAlignment) {
        return fail(Errc::damaged, "in the code object, the sections overlap");
      }
      if (row.sh_type == SHT_SYMTAB || row.sh_type == SHT_DYNSYM) renumber_symbols(section.bytes, row.sh_offset);
    }
    ElfHeader header = elf_.header;
    header.e_shoff = add(std::as_bytes(std::span(table)), alignof(SectionHeader));
    header.e_shnum = static_cast<Elf64_Half>(table.size());
    header.e_shstrndx = static_cast<Elf64_Half>(renumbered(header.e_shstrndx));
    put(out_, 0, header);
    return std::move(out_);
  }

 private:
  static bool is_relocations(const SectionHeader& row) { return row.sh_type == SHT_RELA || row.sh_type == SHT_REL; }

  bool goes(const ElfSection& section) const {
    if (&section == elf_.sections.data() || section.is_loaded()) return false;
    const std::uint32_t subject = section.header.sh_info;
    return is_debug_section(section) || (is_relocations(section.header) && subject < elf_.sections.size() &&
                                         is_debug_section(elf_.sections[subject]));
  }

  std::uint32_t renumbered(std::uint32_t section) const {
    return section < numbers_.size() ? numbers_[section] : section;
  }

  std::uint64_t end_of_loaded() const {
    std::uint64_t end = sizeof(ElfHeader);
    if (!elf_.segments.empty()) end = std::max(end, elf_.header.e_phoff + elf_.segments.size() * sizeof(SegmentHeader));
    for (const SegmentHeader& segment : elf_.segments) end = std::max(end, segment.p_offset + segment.p_filesz);
    for (const ElfSection& section : elf_.sections) {
      if (section.is_loaded()) end = std::max(end, section.header.sh_offset + section.bytes.size());
    }
    return std::min<std::uint64_t>(end, image_.size());
  }

  std::uint64_t add(Bytes bytes, std::uint64_t alignment) {
    const std::uint64_t offset = align_up(out_.size(), std::clamp<std::uint64_t>(alignment, 1, kWidestAlignment));
    out_.resize(offset);
    append(out_, bytes);
    return offset;
  }

  // One of a section that goes keeps its place in the table, since relocations go by that.
  void renumber_symbols(Bytes table, std::uint64_t offset) {
    for (ElfSymbol symbol : rows_of<ElfSymbol>(table)) {
      if (symbol.st_shndx != SHN_UNDEF && symbol.st_shndx < SHN_LORESERVE) {
        symbol.st_shndx = static_cast<Elf64_Section>(renumbered(symbol.st_shndx));
        if (symbol.st_shndx == SHN_UNDEF) symbol = {.st_shndx = SHN_ABS};
      }
      put(out_, offset, symbol);
      offset += sizeof symbol;
    }
  }

  Bytes image_;
  const ElfFile& elf_;
  std::vector<std::uint32_t> numbers_;  // of the sections, afterwards
  std::vector<std::byte> out_;
};

}  // namespace

bool is_debug_section(const ElfSection& section) {
  return !section.is_loaded() && (section.name.starts_with(".debug_") || section.name.starts_with(".zdebug_"));
}

Result<std::optional<std::vector<std::byte>>> strip_debug(Bytes image) {
  using Stripped = std::optional<std::vector<std::byte>>;
  if (!is_code_object(image)) return Stripped();
  HFB_TRY(const ElfFile elf, ElfFile::read(image));
  HFB_CHECK(elf.check_segments());
  const bool is_usual = elf.header.e_type == ET_DYN && elf.sections.size() < SHN_LORESERVE;
  if (!is_usual || std::ranges::none_of(elf.sections, is_debug_section)) return Stripped();
  HFB_TRY(std::vector<std::byte> stripped, Stripper(image, elf).run());
  return Stripped(std::move(stripped));
}

}  // namespace hfb::tool
