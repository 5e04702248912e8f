// The headers and tables of a 64-bit, little-endian ELF file, be it a host's or a device image.
//
// The records have the fields of <elf.h>, which Windows lacks. They are not read through libelf, since the forwarding
// shim may not depend on it, and `outline` needs the place of each record, which libelf does not tell.
#pragma once

#include <array>
#include <vector>

#include "runtime/base/bytes.h"

namespace hfb {

inline constexpr std::string_view kElfMagic = "\177ELF";
inline constexpr std::uint32_t kSectionWithoutBytes = 8;  // SHT_NOBITS
inline constexpr std::uint64_t kSectionIsLoaded = 2;      // SHF_ALLOC

struct ElfHeader {
  std::array<char, 4> ei_magic;
  std::uint8_t ei_class, ei_data, ei_version, ei_osabi, ei_abiversion;
  std::array<std::uint8_t, 7> ei_pad;
  std::uint16_t e_type, e_machine;
  std::uint32_t e_version;
  std::uint64_t e_entry, e_phoff, e_shoff;
  std::uint32_t e_flags;
  std::uint16_t e_ehsize, e_phentsize, e_phnum, e_shentsize, e_shnum, e_shstrndx;

  // The fields from e_entry on mean nothing otherwise.
  bool is_64_bit_little_endian() const { return ei_class == 2 && ei_data == 1; }  // ELFCLASS64 and ELFDATA2LSB
  bool is_relocatable() const { return e_type == 1; }                             // ET_REL
};

struct SegmentHeader {
  std::uint32_t p_type, p_flags;
  std::uint64_t p_offset, p_vaddr, p_paddr, p_filesz, p_memsz, p_align;
};

struct SectionHeader {
  std::uint32_t sh_name, sh_type;
  std::uint64_t sh_flags, sh_addr, sh_offset, sh_size;
  std::uint32_t sh_link, sh_info;
  std::uint64_t sh_addralign, sh_entsize;

  std::uint64_t size_in_file() const { return sh_type == kSectionWithoutBytes ? 0 : sh_size; }
};

struct ElfSymbol {
  std::uint32_t st_name;
  std::uint8_t st_info, st_other;
  std::uint16_t st_shndx;
  std::uint64_t st_value, st_size;
};

struct NamedSymbol : ElfSymbol {
  std::string_view name;
};

// A record, copied from where it lies.
template <class T>
struct Located : T {
  const std::byte* place;

  const T& value() const { return *this; }
};

// The whole records in a table.
template <class T>
std::vector<Located<T>> rows_of(Bytes table) {
  std::vector<Located<T>> rows(table.size() / sizeof(T));
  for (std::size_t index = 0; index < rows.size(); ++index) {
    rows[index].place = table.data() + index * sizeof(T);
    std::memcpy(static_cast<T*>(&rows[index]), rows[index].place, sizeof(T));
  }
  return rows;
}

struct ElfSection {
  Located<SectionHeader> header;
  std::string_view name;
  Bytes bytes;

  bool is_loaded() const { return (header.sh_flags & kSectionIsLoaded) != 0; }
};

// It fails without the magic.
Result<ElfHeader> read_elf_header(Bytes file);

// It borrows the file's bytes, within which every section has been checked to lie.
class ElfFile {
 public:
  // A program, library or object. Its segments are not checked, since a file of debug information describes some that
  // it does not hold.
  static Result<ElfFile> read(Bytes file);

  // A device image, which other bytes may follow. Its segments are checked, and its sections get no names. `title` is
  // for messages, such as "the code object".
  static Result<ElfFile> read_image(Bytes bytes, std::string_view title);

  // Only the section table, with the names that can be read, to tell what kind of file it is. No section has bytes.
  static Result<ElfFile> peek(Bytes file);

  // Fails unless every segment lies within the file.
  Status check_segments() const;

  // To the end of the last table, section or segment.
  std::uint64_t size() const;

  // Of the tables of this type, SHT_SYMTAB or SHT_DYNSYM, without the null symbol that each starts with.
  Result<std::vector<NamedSymbol>> symbols(std::uint32_t table_type) const;

  // The content of each note with this owner and type.
  std::vector<Bytes> notes(std::string_view owner, std::uint32_t type) const;

  ElfHeader header{};
  std::vector<SegmentHeader> segments;
  std::vector<ElfSection> sections;

 private:
  ElfFile(Bytes file, std::string_view title) : file_(file), title_(title) {}

  Result<Bytes> part(std::uint64_t offset, std::uint64_t size, std::string_view what) const;
  Status read_segment_table();
  Status read_section_table();
  Status read_sections();
  Status read_names();

  Bytes file_;
  std::string_view title_;
};

}  // namespace hfb
