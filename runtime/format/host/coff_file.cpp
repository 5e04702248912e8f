#include "runtime/format/host/coff_file.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "runtime/format/host/host_binary.h"

namespace hfb {
namespace {

constexpr std::string_view kDosMagic = "MZ";
constexpr std::uint64_t kPeOffsetField = 60;
constexpr std::uint32_t kPeSignature = 0x4550;
constexpr std::uint16_t kMachineAmd64 = 0x8664;
constexpr std::uint16_t kMachineArm64 = 0xaa64;
constexpr std::uint16_t kFileIsDll = 0x2000;

constexpr std::uint32_t kBigObjectSignature = 0xffff0000;
constexpr std::string_view kBigObjectClass = "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8";

constexpr std::uint64_t kSymbolSize = 18;
constexpr std::uint64_t kBigSymbolSize = 20;
constexpr std::uint64_t kSymbolSectionField = 12;
constexpr std::uint8_t kExternalClass = 2;
constexpr std::uint8_t kStaticClass = 3;
constexpr std::size_t kShortNameSize = 8;

// 0 u32 offset, 4 u32 symbol, 8 u16 type.
constexpr std::uint64_t kRelocationSize = 10;
constexpr std::uint32_t kSectionHasManyRelocations = 0x01000000;  // the first row's offset is then their count

struct FileHeader {
  std::uint16_t machine, section_count;
  std::uint32_t time, symbol_table, symbol_count;
  std::uint16_t optional_size, flags;
};

struct BigObjectHeader {
  std::uint32_t signature;
  std::uint16_t version, machine;
  std::uint32_t time;
  std::array<std::byte, 16> class_id;
  std::array<std::uint32_t, 4> unused;
  std::uint32_t section_count, symbol_table, symbol_count;
};

struct SymbolEnd {
  std::uint16_t type;
  std::uint8_t storage_class, extra_rows;
};

// What the three kinds of header have in common.
struct Layout {
  CoffFile file;
  std::uint64_t section_table, section_count, symbol_table, symbol_count;
};

std::optional<Layout> layout_after(Bytes file, std::uint64_t offset, bool is_linked) {
  const auto header = read_at<FileHeader>(file, offset, "the COFF header");
  if (!header || (header->machine != kMachineAmd64 && header->machine != kMachineArm64)) return std::nullopt;
  const auto optional = slice(file, offset + sizeof(FileHeader), header->optional_size, "the optional header");
  // An object has no magic but its machine, so the rest of its header has to be plausible too.
  if (!optional || (!is_linked && (!optional->empty() || header->symbol_table > file.size()))) return std::nullopt;
  const Bytes field = file.subspan(offset + offsetof(FileHeader, symbol_table), sizeof header->symbol_table);
  return Layout{{file, header->machine, is_linked, (header->flags & kFileIsDll) != 0, *optional, field, kSymbolSize},
                offset + sizeof(FileHeader) + optional->size(),
                header->section_count,
                header->symbol_table,
                header->symbol_count};
}

std::optional<Layout> read_layout(Bytes file) {
  if (starts_with(file, kDosMagic)) {
    const auto offset = read_at<std::uint32_t>(file, kPeOffsetField, "the DOS header");
    if (!offset) return std::nullopt;
    const auto signature = read_at<std::uint32_t>(file, *offset, "the PE signature");
    if (!signature || *signature != kPeSignature) return std::nullopt;
    return layout_after(file, *offset + sizeof kPeSignature, true);
  }
  const auto big = read_at<BigObjectHeader>(file, 0, "the COFF header");
  if (big && big->signature == kBigObjectSignature && as_text(big->class_id) == kBigObjectClass) {
    const Bytes field = file.subspan(offsetof(BigObjectHeader, symbol_table), sizeof big->symbol_table);
    return Layout{{file, big->machine, false, false, {}, field, kBigSymbolSize},
                  sizeof(BigObjectHeader),
                  big->section_count,
                  big->symbol_table,
                  big->symbol_count};
  }
  return layout_after(file, 0, false);
}

std::string_view short_name(Bytes record) {
  const std::string_view name = as_text(record.first(kShortNameSize));
  return name.substr(0, name.find('\0'));
}

Result<std::string_view> section_name(Bytes record, Bytes strings) {
  const std::string_view name = short_name(record);
  std::uint64_t offset = 0;
  if (!name.starts_with('/') || strings.empty() ||
      std::from_chars(name.data() + 1, name.data() + name.size(), offset).ec != std::errc()) {
    return name;
  }
  return read_string(strings, offset, "a section's name");
}

Result<CoffSection> read_section(const CoffFile& coff, Bytes record) {
  HFB_TRY(const auto header, read_at<CoffSectionHeader>(record, 0, "a section header"));
  CoffSection section{header, record};
  if (header.offset == 0 || header.size == 0) return section;
  HFB_TRY(section.name, section_name(record, coff.strings));
  // A linked file pads its sections.
  const std::uint32_t size = coff.is_linked ? std::min(header.size, header.memory_size) : header.size;
  HFB_TRY(section.bytes, slice(coff.file, header.offset, size, "a section"));
  return section;
}

unsigned addend_size(std::uint16_t machine, std::uint16_t type) {
  if (machine == kMachineAmd64) {
    constexpr std::uint16_t kAddr64 = 1, kAddr32 = 2, kLastRel32 = 9, kSecRel = 11;
    return type == kAddr64 ? 8 : (type >= kAddr32 && type <= kLastRel32) || type == kSecRel ? 4 : 0;
  }
  constexpr std::uint16_t kAddr32 = 1, kAddr32Nb = 2, kSecRel = 8, kAddr64 = 14;
  return type == kAddr64 ? 8 : type == kAddr32 || type == kAddr32Nb || type == kSecRel ? 4 : 0;
}

}  // namespace

bool is_coff(Bytes file) { return read_layout(file).has_value(); }

Result<CoffFile> CoffFile::open(Bytes file) {
  std::optional<Layout> layout = read_layout(file);
  if (!layout) return fail(Errc::damaged, "not a 64-bit COFF or PE file");
  CoffFile& coff = layout->file;
  if (layout->symbol_table != 0) {
    HFB_TRY(coff.symbols,
            slice(file, layout->symbol_table, layout->symbol_count * coff.symbol_size, "the symbol table"));
    coff.strings = file.subspan(layout->symbol_table + coff.symbols.size());
  }
  constexpr std::uint64_t kRow = sizeof(CoffSectionHeader);
  HFB_TRY(const Bytes table, slice(file, layout->section_table, layout->section_count * kRow, "the section table"));
  for (std::size_t at = 0; at < table.size(); at += kRow) {
    HFB_TRY(coff.sections.emplace_back(), read_section(coff, table.subspan(at, kRow)));
  }
  return std::move(coff);
}

Result<CoffSymbol> CoffFile::symbol(std::uint64_t index) const {
  CoffSymbol symbol{};
  HFB_TRY(symbol.record, slice(symbols, index * symbol_size, symbol_size, "a symbol"));
  HFB_TRY(symbol.value, read_at<std::uint32_t>(symbol.record, CoffSymbol::kValueField, "a symbol"));
  const std::uint64_t end_field = symbol_size - sizeof(SymbolEnd);
  std::memcpy(&symbol.section, symbol.record.data() + kSymbolSectionField, end_field - kSymbolSectionField);
  HFB_TRY(const auto end, read_at<SymbolEnd>(symbol.record, end_field, "a symbol"));
  HFB_TRY(symbol.extra_rows, slice(symbols, (index + 1) * symbol_size, end.extra_rows * symbol_size, "a symbol"));
  symbol.is_external = end.storage_class == kExternalClass;
  symbol.defines_section = end.storage_class == kStaticClass && end.type == 0 && end.extra_rows > 0;
  return symbol;
}

Result<std::vector<CoffSymbol>> CoffFile::all_symbols() const {
  std::vector<CoffSymbol> all;
  for (std::uint64_t index = 0; index < symbols.size() / symbol_size; ++index) {
    HFB_TRY(all.emplace_back(), symbol(index));
    index += all.back().extra_rows.size() / symbol_size;
  }
  return all;
}

Result<std::string_view> CoffFile::name_of(const CoffSymbol& symbol) const {
  if (const std::string_view name = short_name(symbol.record); !name.empty()) return name;
  HFB_TRY(const auto offset, read_at<std::uint32_t>(symbol.record, sizeof(std::uint32_t), "a symbol"));
  return read_string(strings, offset, "a symbol's name");
}

Result<std::vector<CoffRelocation>> CoffFile::relocations_of(const CoffSection& section) const {
  const CoffSectionHeader& header = section.header;
  const bool has_many = (header.flags & kSectionHasManyRelocations) != 0;
  std::uint64_t count = header.relocation_count;
  if (has_many) {
    HFB_TRY(count, read_at<std::uint32_t>(file, header.relocations, "a relocation"));
  }
  HFB_TRY(const Bytes rows, slice(file, count ? header.relocations : 0, count * kRelocationSize, "a relocation table"));
  std::vector<CoffRelocation> relocations;
  for (std::uint64_t at = has_many ? kRelocationSize : 0; at < rows.size(); at += kRelocationSize) {
    HFB_TRY(const auto words, read_at<std::array<std::uint32_t, 2>>(rows, at, "a relocation"));
    HFB_TRY(const auto type, read_at<std::uint16_t>(rows, at + sizeof words, "a relocation"));
    relocations.push_back({rows.subspan(at, kRelocationSize), words[0], words[1], addend_size(machine, type)});
  }
  return relocations;
}

}  // namespace hfb
