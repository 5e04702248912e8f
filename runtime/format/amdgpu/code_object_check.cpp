// The check of everything in a code object's ELF tables that a loader follows.
#include <elf.h>

#include <algorithm>
#include <vector>

#include "runtime/format/amdgpu/code_object.h"
#include "runtime/format/amdgpu/code_object_metadata.h"

namespace hfb {
namespace {

// No GPU has this much memory, and the loader makes a copy of that size on the host.
constexpr std::uint64_t kMaxLoadedSize = std::uint64_t{1} << 40;

// The loader finds these by name, and takes their type for granted.
constexpr std::pair<std::string_view, Elf64_Word> kSectionsKnownByName[] = {
    {".symtab", SHT_SYMTAB}, {".dynsym", SHT_DYNSYM}, {".strtab", SHT_STRTAB}, {".note", SHT_NOTE}};

Status expect(bool condition, std::string_view complaint) {
  return condition ? Status() : fail(Errc::damaged, "in the code object, ", complaint);
}

class TableCheck {
 public:
  TableCheck(Bytes bytes, const ElfFile& elf) : bytes_(bytes), segments_(elf.segments), sections_(elf.sections) {}

  Status run(const ElfHeader& header) {
    HFB_CHECK(
        expect(header.is_64_bit_little_endian() && header.ei_version == EV_CURRENT && header.e_version == EV_CURRENT,
               "the ELF header is of another kind"));
    if (header.e_type != ET_DYN) return fail(Errc::image_rejected, "a code object that has not been linked");
    HFB_CHECK(expect(header.e_shentsize == sizeof(SectionHeader), "a table has rows of the wrong size"));
    HFB_CHECK(expect(header.e_shnum == sections_.size(), "the ELF header does not count the sections"));
    HFB_CHECK(check_segments());
    HFB_TRY(const std::string_view names, strings(header.e_shstrndx));
    for (const ElfSection& section : sections_) HFB_CHECK(check_section(section, names));
    return check_layout(header);
  }

 private:
  // It also leaves only the loaded ones in segments_.
  Status check_segments() {
    std::erase_if(segments_, [](const SegmentHeader& segment) { return segment.p_type != PT_LOAD; });
    HFB_CHECK(expect(!segments_.empty() && segments_.front().p_vaddr == 0, "no segment loads at address 0"));
    std::uint64_t end = 0;
    for (const SegmentHeader& segment : segments_) {
      HFB_CHECK(expect(segment.p_vaddr >= end && segment.p_filesz <= segment.p_memsz &&
                           fits(segment.p_vaddr, segment.p_memsz, kMaxLoadedSize),
                       "the segments overlap or have impossible sizes"));
      end = segment.p_vaddr + segment.p_memsz;
    }
    return {};
  }

  // The loader takes the file to end with whatever starts last, and has a null pointer for a section without a type.
  Status check_layout(const ElfHeader& header) const {
    const std::uint64_t table_end = header.e_shoff + sections_.size() * sizeof(SectionHeader);
    const SectionHeader& last =
        std::ranges::max_element(sections_, {}, [](const ElfSection& each) { return each.header.sh_offset; })->header;
    const std::uint64_t end = last.sh_offset > header.e_shoff ? last.sh_offset + last.size_in_file() : table_end;
    for (const ElfSection& section : sections_) {
      const SectionHeader& row = section.header;
      HFB_CHECK(expect(row.sh_type != SHT_NULL || &section == sections_.data(), "a section has no type"));
      HFB_CHECK(expect(table_end <= end && fits(row.sh_offset, row.size_in_file(), end), "the sections overlap"));
    }
    return expect(end <= bytes_.size(), "a section lies beyond the end");
  }

  bool is_loaded(std::uint64_t address, std::uint64_t size) const {
    return std::ranges::any_of(segments_, [&](const SegmentHeader& segment) {
      return address >= segment.p_vaddr && fits(address - segment.p_vaddr, size, segment.p_memsz);
    });
  }

  Result<std::string_view> strings(std::uint64_t index) const {
    HFB_CHECK(
        expect(index < sections_.size() && sections_[index].header.sh_type == SHT_STRTAB, "a string table is missing"));
    const std::string_view text = as_text(sections_[index].bytes);
    HFB_CHECK(expect(text.ends_with('\0'), "a string table has no terminator"));
    return text;
  }

  template <class Row>
  static Result<std::vector<Located<Row>>> checked_rows(const ElfSection& table) {
    HFB_CHECK(expect(table.bytes.size() % sizeof(Row) == 0, "a table ends within a row"));
    HFB_CHECK(expect(table.header.sh_entsize == sizeof(Row), "a table has rows of the wrong size"));
    return rows_of<Row>(table.bytes);
  }

  static bool holds_symbols(const SectionHeader& section) {
    return section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM;
  }

  Status check_section(const ElfSection& whole, std::string_view names) const {
    const SectionHeader& section = whole.header;
    HFB_CHECK(expect(section.sh_name < names.size(), "a section's name is out of range"));
    const std::string_view name = &names[section.sh_name];
    for (const auto& [known, type] : kSectionsKnownByName) {
      HFB_CHECK(expect(name != known || section.sh_type == type, "a section's type does not suit its name"));
    }
    HFB_CHECK(expect(!(section.sh_flags & SHF_COMPRESSED) || !whole.is_loaded(), "a loaded section is compressed"));
    HFB_CHECK(expect(!whole.is_loaded() || section.sh_size == 0 || is_loaded(section.sh_addr, section.sh_size),
                     "a section lies outside the segments"));
    HFB_CHECK(expect(section.sh_addralign < UINT32_MAX, "a section has an impossible alignment"));
    if (holds_symbols(section)) return check_symbols(whole);
    return section.sh_type == SHT_RELA ? check_relocations(whole) : Status();
  }

  Status check_symbols(const ElfSection& table) const {
    HFB_TRY(const std::string_view names, strings(table.header.sh_link));
    HFB_TRY(const auto symbols, checked_rows<ElfSymbol>(table));
    for (const ElfSymbol& symbol : symbols) {
      HFB_CHECK(expect(symbol.st_name < names.size(), "a symbol's name is out of range"));
      const auto type = ELF64_ST_TYPE(symbol.st_info);
      HFB_CHECK(expect(type <= STT_FILE, "a symbol is of an unknown type"));
      // The loader takes the address of every object, and kernel descriptors are objects too.
      if (type != STT_OBJECT) continue;
      HFB_CHECK(expect(symbol.st_shndx != SHN_UNDEF && symbol.st_shndx < sections_.size(), "a symbol has no section"));
      const SectionHeader& section = sections_[symbol.st_shndx].header;
      HFB_CHECK(expect(is_loaded(symbol.st_value, symbol.st_size) && symbol.st_value >= section.sh_addr &&
                           fits(symbol.st_value - section.sh_addr, symbol.st_size, section.sh_size),
                       "a symbol lies outside its section"));
    }
    return {};
  }

  Status check_relocations(const ElfSection& table) const {
    HFB_CHECK(expect(table.header.sh_link < sections_.size() && holds_symbols(sections_[table.header.sh_link].header) &&
                         table.header.sh_info < sections_.size(),
                     "a relocation table has a broken link"));
    HFB_TRY(const auto relocations, checked_rows<Elf64_Rela>(table));
    for (const Elf64_Rela& relocation : relocations) {
      HFB_CHECK(
          expect(ELF64_R_SYM(relocation.r_info) < sections_[table.header.sh_link].bytes.size() / sizeof(ElfSymbol),
                 "a relocation's symbol does not exist"));
      // A table with a target section is kept for tools, and is not applied.
      HFB_CHECK(expect(table.header.sh_info != 0 || is_loaded(relocation.r_offset, sizeof(std::uint32_t)),
                       "a relocation lies outside the segments"));
    }
    return {};
  }

  Bytes bytes_;
  std::vector<SegmentHeader> segments_;
  const std::vector<ElfSection>& sections_;
};

}  // namespace

Status check_code_object_tables(Bytes code_object) {
  HFB_TRY(const ElfFile elf, read_code_object(code_object));
  return TableCheck(code_object, elf).run(elf.header);
}

Result<CodeObjectHeader> check_code_object(Bytes code_object) {
  HFB_TRY(CodeObjectHeader header, check_code_object_header(code_object));
  HFB_CHECK(check_code_object_tables(code_object));
  HFB_CHECK(read_all_kernel_metadata(code_object));
  return header;
}

}  // namespace hfb
