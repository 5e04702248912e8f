// The tables of a COFF object, or of a PE program or DLL.
//
//   PE      "MZ", and at 60 the offset of "PE\0\0", a COFF header and an optional header
//   object  a COFF header at 0, or the larger one of /bigobj
//
// Section headers follow. A name of more than 8 characters is "/" and its offset in the string table, which comes
// after the symbols, or else it is cut short.
#pragma once

#include <array>
#include <vector>

#include "runtime/base/bytes.h"

namespace hfb {

struct CoffSectionHeader {
  static constexpr std::uint32_t kIsCode = 0x20000000;
  static constexpr unsigned kAlignmentShift = 20;
  static constexpr std::uint32_t kAlignmentMask = 15U << kAlignmentShift;

  std::array<char, 8> name;
  std::uint32_t memory_size, address, size, offset, relocations, lines;
  std::uint16_t relocation_count, line_count;
  std::uint32_t flags;

  // Only objects state it.
  std::uint64_t alignment() const { return std::uint64_t{1} << ((flags & kAlignmentMask) >> kAlignmentShift) >> 1; }
};

struct CoffSection {
  CoffSectionHeader header;
  Bytes record;  // the header, where it lies
  std::string_view name;
  Bytes bytes;
};

// 0 name, 8 u32 value, 12 section (2 bytes, or 4 with /bigobj), then u16 type, u8 class, u8 count of extra rows.
struct CoffSymbol {
  static constexpr std::uint64_t kValueField = 8;

  Bytes record;
  Bytes extra_rows;
  std::uint32_t value;
  std::uint32_t section;  // counted from 1; 0 if undefined, and past the last section for other meanings
  bool is_external;
  bool defines_section;  // its extra row then starts with the section's size
};

// Its addend is in the field that it fills.
struct CoffRelocation {
  Bytes record;  // it starts with the u32 offset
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
