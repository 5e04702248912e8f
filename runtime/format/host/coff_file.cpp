#include "runtime/format/host/coff_file.h"

#include <algorithm>
#include <charconv>

#include "runtime/format/host/host_binary.h"

namespace hfb {
namespace {

constexpr std::string_view kDosMagic = "MZ";
constexpr std::uint64_t kPeOffsetField = 60;
constexpr std::uint32_t kPeSignature = 0x4550;
constexpr std::uint16_t kMachineArm64 = 0xaa64;
constexpr std::uint16_t kFileIsDll = 0x2000;

constexpr std::uint32_t kBigObjectSignature = 0xffff0000;
constexpr std::string_view kBigObjectClass = "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8";

using BigSymbolRecord = coff::SymbolRecord<std::uint32_t>;
constexpr std::uint64_t kRelocationSize = sizeof(coff::RelocationRecord);
constexpr std::size_t kShortNameSize = 8;

struct BigObjectHeader {
  std::uint32_t signature;
  std::uint16_t version, machine;
  std::uint32_t time;
  std::array<std::byte, 16> class_id;
  std::array<std::uint32_t, 4> unused;
  std::uint32_t section_count, symbol_table, symbol_count;
};

// What the three kinds of header have in common.
struct Layout {
  CoffFile file;
  std::uint64_t section_table, section_count, symbol_table, symbol_count;
};

std::optional<Layout> layout_after(Bytes file, std::uint64_t offset, bool is_linked) {
  const auto header = read_at<coff::FileHeader>(file, offset, "the COFF header");
  if (!header || (header->machine != coff::kMachineAmd64 && header->machine != kMachineArm64)) return std::nullopt;
  const auto optional = slice(file, offset + sizeof(coff::FileHeader), header->optional_size, "the optional header");
  // An object has no magic but its machine, so the rest of its header has to be plausible too.
  if (!optional || (!is_linked && (!optional->empty() || header->symbol_table > file.size()))) return std::nullopt;
  const Bytes field = file.subspan(offset + offsetof(coff::FileHeader, symbol_table), sizeof header->symbol_table);
  return Layout{{file, header->machine, is_linked, (header->flags & kFileIsDll) != 0, *optional, field,
                 sizeof(coff::SymbolRecord<>)},
                offset + sizeof(coff::FileHeader) + optional->size(),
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
    return Layout{{file, big->machine, false, false, {}, field, sizeof(BigSymbolRecord)},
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

Result<CoffSection> read_section(const CoffFile& coff, Bytes record) {
  HFB_TRY(const auto header, read_at<coff::SectionRecord>(record, 0, "a section header"));
  CoffSection section{header, record};
  if (header.offset == 0 || header.size == 0) return section;
  section.name = short_name(record);
  if (const auto offset = header.name_offset(); offset && !coff.strings.empty()) {
    HFB_TRY(section.name, read_string(coff.strings, *offset, "a section's name"));
  }
  // A linked file pads its sections.
  const std::uint32_t size = coff.is_linked ? std::min(header.size, header.memory_size) : header.size;
  HFB_TRY(section.bytes, slice(coff.file, header.offset, size, "a section"));
  return section;
}

template <class Record>
Result<CoffSymbol> read_symbol(Bytes table, std::uint64_t index) {
  const std::uint64_t at = index * sizeof(Record);
  HFB_TRY(const auto row, read_at<Record>(table, at, "a symbol"));
  HFB_TRY(const Bytes extra_rows, slice(table, at + sizeof row, row.extra_rows * sizeof row, "a symbol"));
  const bool defines_section = row.storage_class == coff::kStaticClass && row.type == 0 && row.extra_rows > 0;
  return CoffSymbol{table.subspan(at, sizeof row),
                    extra_rows,
                    row.value,
                    row.section,
                    row.storage_class == coff::kExternalClass,
                    defines_section};
}

unsigned addend_size(std::uint16_t machine, std::uint16_t type) {
  if (machine == coff::kMachineAmd64) {
    return type == coff::kAddr64                                                          ? 8
           : (type >= coff::kAddr32 && type <= coff::kLastRel32) || type == coff::kSecRel ? 4
                                                                                          : 0;
  }
  constexpr std::uint16_t kAddr32 = 1, kAddr32Nb = 2, kSecRel = 8, kAddr64 = 14;
  return type == kAddr64 ? 8 : type == kAddr32 || type == kAddr32Nb || type == kSecRel ? 4 : 0;
}

}  // namespace

std::optional<std::uint32_t> coff::SectionRecord::name_offset() const {
  std::uint32_t number = 0;
  if (name[0] != '/' || std::from_chars(name.data() + 1, name.data() + name.size(), number).ec != std::errc())
    return std::nullopt;
  return number;
}

void coff::SectionRecord::set_name_offset(std::uint32_t number) {
  name = {};
  concat('/', number).copy(name.data(), name.size());
}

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
  constexpr std::uint64_t kRow = sizeof(coff::SectionRecord);
  HFB_TRY(const Bytes table, slice(file, layout->section_table, layout->section_count * kRow, "the section table"));
  for (std::size_t at = 0; at < table.size(); at += kRow) {
    HFB_TRY(coff.sections.emplace_back(), read_section(coff, table.subspan(at, kRow)));
  }
  return std::move(coff);
}

Result<CoffSymbol> CoffFile::symbol(std::uint64_t index) const {
  return symbol_size == sizeof(BigSymbolRecord) ? read_symbol<BigSymbolRecord>(symbols, index)
                                                : read_symbol<coff::SymbolRecord<>>(symbols, index);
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
  const coff::SectionRecord& header = section.header;
  const bool has_many = (header.flags & coff::SectionRecord::kHasManyRelocations) != 0;
  std::uint64_t count = header.relocation_count;
  if (has_many) {
    HFB_TRY(count, read_at<std::uint32_t>(file, header.relocations, "a relocation"));
  }
  HFB_TRY(const Bytes rows, slice(file, count ? header.relocations : 0, count * kRelocationSize, "a relocation table"));
  std::vector<CoffRelocation> relocations;
  for (std::uint64_t at = has_many ? kRelocationSize : 0; at < rows.size(); at += kRelocationSize) {
    HFB_TRY(const auto row, read_at<coff::RelocationRecord>(rows, at, "a relocation"));
    relocations.push_back({rows.subspan(at, sizeof row), row.offset, row.symbol, addend_size(machine, row.type)});
  }
  return relocations;
}

}  // namespace hfb
