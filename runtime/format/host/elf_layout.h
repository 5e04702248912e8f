// The headers of a 64-bit ELF file, for the readers that must do without libelf.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/base/bytes.h"

namespace hfb {

inline constexpr std::string_view kElfMagic = "\177ELF";
inline constexpr std::uint32_t kSectionWithoutBytes = 8;

struct ElfHeader {
  std::array<char, 4> magic;
  std::uint8_t word_size, byte_order, ident_version, os_abi, abi_version;
  std::array<std::uint8_t, 7> padding;
  std::uint16_t type, machine;
  std::uint32_t version;
  std::uint64_t entry, segment_table, section_table;
  std::uint32_t flags;
  std::uint16_t header_size, segment_entry_size, segment_count, section_entry_size, section_count, names_section;
};

struct SegmentHeader {
  std::uint32_t type, flags;
  std::uint64_t offset, address, physical_address, size, memory_size, alignment;
};

struct SectionHeader {
  std::uint32_t name, type;
  std::uint64_t flags, address, offset, size;
  std::uint32_t link, info;
  std::uint64_t alignment, entry_size;
};

inline Result<std::vector<SectionHeader>> read_section_headers(Bytes file, const ElfHeader& header) {
  HFB_TRY(const Bytes table,
          slice(file, header.section_table, header.section_count * sizeof(SectionHeader), "the section table"));
  std::vector<SectionHeader> sections(header.section_count);
  std::ranges::copy(table, std::as_writable_bytes(std::span(sections)).begin());
  return sections;
}

}  // namespace hfb
