#include "runtime/format/amdgpu/code_object_check.h"

#include <elf.h>

#include <algorithm>
#include <vector>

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

template <class Row>
Result<std::vector<Row>> read_rows(Bytes bytes, std::uint64_t offset, std::uint64_t count, std::uint64_t row_size) {
  HFB_CHECK(expect(row_size == sizeof(Row), "a table has rows of the wrong size"));
  HFB_TRY(const Bytes table, slice(bytes, offset, count * sizeof(Row), "a table of the code object"));
  std::vector<Row> rows(count);
  std::ranges::copy(table, std::as_writable_bytes(std::span(rows)).begin());
  return rows;
}

class TableCheck {
 public:
  explicit TableCheck(Bytes bytes) : bytes_(bytes) {}

  Status run() {
    HFB_TRY(const auto header, read_at<Elf64_Ehdr>(bytes_, 0, "the code object's ELF header"));
    HFB_CHECK(expect(header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_ident[EI_DATA] == ELFDATA2LSB &&
                         header.e_ident[EI_VERSION] == EV_CURRENT && header.e_version == EV_CURRENT,
                     "the ELF header is of another kind"));
    if (header.e_type != ET_DYN) return fail(Errc::image_rejected, "a code object that has not been linked");
    HFB_TRY(segments_, read_rows<Elf64_Phdr>(bytes_, header.e_phoff, header.e_phnum, header.e_phentsize));
    HFB_TRY(sections_, read_rows<Elf64_Shdr>(bytes_, header.e_shoff, header.e_shnum, header.e_shentsize));
    HFB_CHECK(check_segments());
    HFB_TRY(const std::string_view names, strings(header.e_shstrndx));
    for (const Elf64_Shdr& section : sections_) HFB_CHECK(check_section(section, names));
    return check_layout(header);
  }

 private:
  // It also leaves only the loaded ones in segments_.
  Status check_segments() {
    std::erase_if(segments_, [](const Elf64_Phdr& segment) { return segment.p_type != PT_LOAD; });
    HFB_CHECK(expect(!segments_.empty() && segments_.front().p_vaddr == 0, "no segment loads at address 0"));
    std::uint64_t end = 0;
    for (const Elf64_Phdr& segment : segments_) {
      HFB_CHECK(expect(segment.p_vaddr >= end && segment.p_filesz <= segment.p_memsz &&
                           fits(segment.p_vaddr, segment.p_memsz, kMaxLoadedSize),
                       "the segments overlap or have impossible sizes"));
      end = segment.p_vaddr + segment.p_memsz;
    }
    return {};
  }

  // The loader takes the file to end with whatever starts last, and has a null pointer for a section without a type.
  Status check_layout(const Elf64_Ehdr& header) const {
    const auto size_in_file = [](const Elf64_Shdr& section) {
      return section.sh_type == SHT_NOBITS ? 0 : section.sh_size;
    };
    const std::uint64_t table_end = header.e_shoff + sections_.size() * sizeof(Elf64_Shdr);
    const Elf64_Shdr& last = *std::ranges::max_element(sections_, {}, &Elf64_Shdr::sh_offset);
    const std::uint64_t end = last.sh_offset > header.e_shoff ? last.sh_offset + size_in_file(last) : table_end;
    for (const Elf64_Shdr& section : std::span(sections_).subspan(1)) {
      HFB_CHECK(expect(section.sh_type != SHT_NULL, "a section has no type"));
      HFB_CHECK(
          expect(table_end <= end && fits(section.sh_offset, size_in_file(section), end), "the sections overlap"));
    }
    return expect(end <= bytes_.size(), "a section lies beyond the end");
  }

  bool is_loaded(std::uint64_t address, std::uint64_t size) const {
    return std::ranges::any_of(segments_, [&](const Elf64_Phdr& segment) {
      return address >= segment.p_vaddr && fits(address - segment.p_vaddr, size, segment.p_memsz);
    });
  }

  Result<std::string_view> strings(std::uint64_t index) const {
    HFB_CHECK(expect(index < sections_.size() && sections_[index].sh_type == SHT_STRTAB, "a string table is missing"));
    HFB_TRY(const Bytes text, slice(bytes_, sections_[index].sh_offset, sections_[index].sh_size, "a string table"));
    HFB_CHECK(expect(as_text(text).ends_with('\0'), "a string table has no terminator"));
    return as_text(text);
  }

  template <class Row>
  Result<std::vector<Row>> rows_of(const Elf64_Shdr& section) const {
    HFB_CHECK(expect(section.sh_size % sizeof(Row) == 0, "a table ends within a row"));
    return read_rows<Row>(bytes_, section.sh_offset, section.sh_size / sizeof(Row), section.sh_entsize);
  }

  static bool holds_symbols(const Elf64_Shdr& section) {
    return section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM;
  }

  Status check_section(const Elf64_Shdr& section, std::string_view names) const {
    HFB_CHECK(expect(section.sh_name < names.size(), "a section's name is out of range"));
    const std::string_view name = &names[section.sh_name];
    for (const auto& [known, type] : kSectionsKnownByName) {
      HFB_CHECK(expect(name != known || section.sh_type == type, "a section's type does not suit its name"));
    }
    HFB_CHECK(expect(!(section.sh_flags & SHF_COMPRESSED) || !(section.sh_flags & SHF_ALLOC),
                     "a loaded section is compressed"));
    HFB_CHECK(
        expect(!(section.sh_flags & SHF_ALLOC) || section.sh_size == 0 || is_loaded(section.sh_addr, section.sh_size),
               "a section lies outside the segments"));
    HFB_CHECK(expect(section.sh_addralign < UINT32_MAX, "a section has an impossible alignment"));
    if (holds_symbols(section)) return check_symbols(section);
    return section.sh_type == SHT_RELA ? check_relocations(section) : Status();
  }

  Status check_symbols(const Elf64_Shdr& table) const {
    HFB_TRY(const std::string_view names, strings(table.sh_link));
    HFB_TRY(const auto symbols, rows_of<Elf64_Sym>(table));
    for (const Elf64_Sym& symbol : symbols) {
      HFB_CHECK(expect(symbol.st_name < names.size(), "a symbol's name is out of range"));
      const auto type = ELF64_ST_TYPE(symbol.st_info);
      HFB_CHECK(expect(type <= STT_FILE, "a symbol is of an unknown type"));
      // The loader takes the address of every object, and kernel descriptors are objects too.
      if (type != STT_OBJECT) continue;
      HFB_CHECK(expect(symbol.st_shndx != SHN_UNDEF && symbol.st_shndx < sections_.size(), "a symbol has no section"));
      const Elf64_Shdr& section = sections_[symbol.st_shndx];
      HFB_CHECK(expect(is_loaded(symbol.st_value, symbol.st_size) && symbol.st_value >= section.sh_addr &&
                           fits(symbol.st_value - section.sh_addr, symbol.st_size, section.sh_size),
                       "a symbol lies outside its section"));
    }
    return {};
  }

  Status check_relocations(const Elf64_Shdr& table) const {
    HFB_CHECK(expect(
        table.sh_link < sections_.size() && holds_symbols(sections_[table.sh_link]) && table.sh_info < sections_.size(),
        "a relocation table has a broken link"));
    HFB_TRY(const auto relocations, rows_of<Elf64_Rela>(table));
    for (const Elf64_Rela& relocation : relocations) {
      HFB_CHECK(expect(ELF64_R_SYM(relocation.r_info) < sections_[table.sh_link].sh_size / sizeof(Elf64_Sym),
                       "a relocation's symbol does not exist"));
      // A table with a target section is kept for tools, and is not applied.
      HFB_CHECK(expect(table.sh_info != 0 || is_loaded(relocation.r_offset, sizeof(std::uint32_t)),
                       "a relocation lies outside the segments"));
    }
    return {};
  }

  Bytes bytes_;
  std::vector<Elf64_Phdr> segments_;
  std::vector<Elf64_Shdr> sections_;
};

}  // namespace

Status check_code_object_tables(Bytes code_object) { return TableCheck(code_object).run(); }

Status check_code_object(Bytes code_object) {
  HFB_CHECK(check_code_object_tables(code_object));
  HFB_CHECK(parse_code_object_metadata(code_object));
  return {};
}

}  // namespace hfb
