// The tables of a COFF object, or of a PE program or DLL.
//
//   PE      "MZ", and at 60 the offset of "PE\0\0", a COFF header and an optional header
//   object  a COFF header at 0, or the larger one of /bigobj
//
// Section headers follow. A name of more than 8 characters is "/" and its offset in the string table, which comes
// after the symbols, or else it is cut short.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runtime/base/bytes.h"

namespace hfb {

// The records as they lie in the file, for the reader and for the tools that write or change one.
namespace coff {

inline constexpr std::uint16_t kMachineAmd64 = 0x8664;

struct FileHeader {
  std::uint16_t machine, section_count;
  std::uint32_t time, symbol_table, symbol_count;
  std::uint16_t optional_size, flags;
};

struct SectionRecord {
  static constexpr std::uint32_t kIsCode = 0x20000000;
  static constexpr std::uint32_t kHasManyRelocations = 0x01000000;  // the first one's offset is then their count
  static constexpr unsigned kAlignmentShift = 20;
  static constexpr std::uint32_t kAlignmentMask = 15U << kAlignmentShift;

  std::array<char, 8> name;
  std::uint32_t memory_size, address, size, offset, relocations, lines;
  std::uint16_t relocation_count, line_count;
  std::uint32_t flags;

  bool is_code() const { return (flags & kIsCode) != 0; }

  // Only objects state it.
  std::uint64_t alignment() const { return std::uint64_t{1} << ((flags & kAlignmentMask) >> kAlignmentShift) >> 1; }
  void set_alignment(std::uint64_t bytes) {
    flags = (flags & ~kAlignmentMask) | static_cast<std::uint32_t>(std::bit_width(bytes)) << kAlignmentShift;
  }

  // Of a long name, in the string table.
  std::optional<std::uint32_t> name_offset() const;
  void set_name_offset(std::uint32_t number);
};

inline constexpr std::uint8_t kExternalClass = 2;
inline constexpr std::uint8_t kStaticClass = 3;

// Types of relocation on x86-64.
inline constexpr std::uint16_t kAddr64 = 1, kAddr32 = 2, kAddr32Nb = 3, kRel32 = 4, kLastRel32 = 9, kSecRel = 11;

#pragma pack(push, 2)
// /bigobj numbers sections with 32 bits.
template <class SectionNumber = std::uint16_t>
struct SymbolRecord {
  std::uint32_t zero, name;  // its offset in the string table, or else both hold a short name
  std::uint32_t value;
  SectionNumber section;
  std::uint16_t type;
  std::uint8_t storage_class, extra_rows;
};

// The extra row of a section's own symbol.
struct SectionDefinition {
  std::uint32_t size;
  std::uint16_t relocation_count, line_count;
  std::uint32_t checksum;  // 0 stands for none
  std::uint16_t associate;
  std::uint8_t selection;
  std::array<std::uint8_t, 3> rest;
};

struct RelocationRecord {
  std::uint32_t offset, symbol;
  std::uint16_t type;
};
#pragma pack(pop)

static_assert(sizeof(SymbolRecord<>) == 18 && sizeof(SectionDefinition) == 18 && sizeof(RelocationRecord) == 10);

}  // namespace coff

struct CoffSection {
  coff::SectionRecord header;
  Bytes record;  // the header, where it lies
  std::string_view name;
  Bytes bytes;
};

struct CoffSymbol {
  Bytes record;
  Bytes extra_rows;
  std::uint32_t value;
  std::uint32_t section;  // counted from 1; 0 if undefined, and past the last section for other meanings
  bool is_external;
  bool defines_section;  // its extra row is then a SectionDefinition
};

// Its addend is in the field that it fills.
struct CoffRelocation {
  Bytes record;
  std::uint32_t offset;
  std::uint32_t symbol;
  unsigned addend_size;  // 8 for a pointer, 4 for a distance, 0 if the addend is not a plain number
};

// It borrows the file's bytes.
struct CoffFile {
  static Result<CoffFile> open(Bytes file);

  Bytes file;
  std::uint16_t machine;
  bool is_linked;
  bool is_library;
  Bytes optional_header;
  Bytes symbol_table_field;  // the u32 in the header that holds the table's offset
  std::uint64_t symbol_size;
  Bytes symbols;
  Bytes strings;
  std::vector<CoffSection> sections;

  Result<CoffSymbol> symbol(std::uint64_t index) const;
  Result<std::vector<CoffSymbol>> all_symbols() const;
  Result<std::string_view> name_of(const CoffSymbol& symbol) const;

  Result<std::vector<CoffRelocation>> relocations_of(const CoffSection& section) const;
};

bool is_coff(Bytes file);

}  // namespace hfb
