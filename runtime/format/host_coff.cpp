#include "runtime/format/host_coff.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace hfb {
namespace {

constexpr std::string_view kDosMagic = "MZ";
constexpr std::uint64_t kPeOffsetField = 60;
constexpr std::uint32_t kPeSignature = 0x4550;
constexpr std::uint16_t kMachineAmd64 = 0x8664;
constexpr std::uint16_t kMachineArm64 = 0xaa64;
constexpr std::uint16_t kFileIsDll = 0x2000;

// In the optional header of a 64-bit file.
constexpr std::uint16_t kOptionalMagic64 = 0x20b;
constexpr std::uint64_t kImageBaseField = 24;
constexpr std::uint64_t kImportTableField = 120;

constexpr std::uint32_t kSectionIsCode = 0x20000000;
constexpr unsigned kSectionAlignmentShift = 20;

constexpr std::uint32_t kBigObjectSignature = 0xffff0000;
constexpr std::string_view kBigObjectClass = "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8";

// A symbol is 0 name, 8 u32 value, 12 section (2 bytes, or 4 with /bigobj), and last the count of its extra rows.
constexpr std::uint64_t kSymbolSize = 18;
constexpr std::uint64_t kBigSymbolSize = 20;
constexpr std::uint64_t kSymbolSectionField = 12;
constexpr std::size_t kShortNameSize = 8;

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

struct CoffSection {
  std::array<char, kShortNameSize> name;
  std::uint32_t memory_size, address, size, offset, relocations, lines;
  std::uint16_t relocation_count, line_count;
  std::uint32_t flags;
};

struct ImportedLibrary {
  std::uint32_t lookup_table, time, forwarder, name, address_table;
};

// What the three kinds of header have in common.
struct Layout {
  std::string_view description;
  bool is_linked;
  Bytes optional_header;
  std::uint64_t section_table, section_count, symbol_table, symbol_count, symbol_size;
};

std::optional<Layout> layout_after(Bytes file, std::uint64_t offset, bool is_linked) {
  const auto header = read_at<FileHeader>(file, offset, "the COFF header");
  if (!header || (header->machine != kMachineAmd64 && header->machine != kMachineArm64)) return std::nullopt;
  const auto optional = slice(file, offset + sizeof(FileHeader), header->optional_size, "the optional header");
  // An object has no magic but its machine, so the rest of its header has to be plausible too.
  if (!optional || (!is_linked && (!optional->empty() || header->symbol_table > file.size()))) return std::nullopt;
  return Layout{!is_linked                   ? "COFF object"
                : header->flags & kFileIsDll ? "PE library"
                                             : "PE program",
                is_linked,
                *optional,
                offset + sizeof(FileHeader) + optional->size(),
                header->section_count,
                header->symbol_table,
                header->symbol_count,
                kSymbolSize};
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
    return Layout{"COFF object",     false,         {}, sizeof(BigObjectHeader), big->section_count, big->symbol_table,
                  big->symbol_count, kBigSymbolSize};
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

Status read_sections(HostBinary& host, Bytes file, const Layout& layout, Bytes strings, std::uint64_t base) {
  HFB_TRY(const Bytes table,
          slice(file, layout.section_table, layout.section_count * sizeof(CoffSection), "the section table"));
  std::uint64_t end = 0;
  for (std::size_t at = 0; at < table.size(); at += sizeof(CoffSection)) {
    HFB_TRY(const auto section, read_at<CoffSection>(table, at, "a section header"));
    if (section.offset == 0 || section.size == 0) continue;
    HFB_TRY(const std::string_view name, section_name(table.subspan(at), strings));
    // A linked file pads its sections.
    const std::uint32_t size = layout.is_linked ? std::min(section.size, section.memory_size) : section.size;
    HFB_TRY(const Bytes bytes, slice(file, section.offset, size, "a section"));
    const std::uint64_t alignment = std::uint64_t{1} << (section.flags >> kSectionAlignmentShift & 15) >> 1;
    const HostRange range{layout.is_linked ? base + section.address : place_section(end, alignment), bytes};
    end = range.address + size;
    host.sections.push_back({name, range});
    if (layout.is_linked) host.segments.push_back({range, (section.flags & kSectionIsCode) == 0});
  }
  host.sort();
  return {};
}

Status read_undefined_symbols(HostBinary& host, Bytes symbols, const Layout& layout, Bytes strings) {
  for (std::uint64_t at = 0; at < symbols.size(); at += layout.symbol_size) {
    const Bytes record = symbols.subspan(at, layout.symbol_size);
    at += std::to_integer<std::uint64_t>(record.back()) * layout.symbol_size;
    HFB_TRY(const auto section, read_at<std::uint16_t>(record, kSymbolSectionField, "a symbol"));
    if (section != 0) continue;
    std::string_view name = short_name(record);
    if (name.empty()) {
      HFB_TRY(const auto offset, read_at<std::uint32_t>(record, sizeof(std::uint32_t), "a symbol"));
      HFB_TRY(name, read_string(strings, offset, "a symbol's name"));
    }
    constexpr std::string_view kImportPrefix = "__imp_";
    host.linkage.imports.push_back(name.substr(name.starts_with(kImportPrefix) ? kImportPrefix.size() : 0));
  }
  return {};
}

Status read_import_table(HostBinary& host, std::uint64_t base, std::uint32_t table, std::uint64_t file_size) {
  constexpr std::uint64_t kByOrdinal = std::uint64_t{1} << 63;
  constexpr std::uint64_t kHintSize = 2;
  for (std::uint64_t row = base + table;; row += sizeof(ImportedLibrary)) {
    HFB_TRY(const auto library, read_at<ImportedLibrary>(host.at(row).bytes, 0, "the import table"));
    if (library.name == 0) return {};
    const Bytes entries = host.at(base + (library.lookup_table ? library.lookup_table : library.address_table)).bytes;
    for (std::uint64_t at = 0;; at += sizeof(std::uint64_t)) {
      HFB_TRY(const auto entry, read_at<std::uint64_t>(entries, at, "a list of imports"));
      if (entry == 0) break;
      if (entry & kByOrdinal) continue;
      if (host.linkage.imports.size() > file_size / sizeof entry) return fail(Errc::damaged, "import lists overlap");
      HFB_TRY(const std::string_view name, read_string(host.at(base + entry).bytes, kHintSize, "an import's name"));
      host.linkage.imports.push_back(name);
    }
  }
}

}  // namespace

bool is_coff(Bytes file) { return read_layout(file).has_value(); }

Result<HostBinary> read_host_coff(Bytes file) {
  const std::optional<Layout> layout = read_layout(file);
  if (!layout) return fail(Errc::damaged, "not a 64-bit COFF or PE file");
  Bytes symbols;
  Bytes strings;
  if (layout->symbol_table != 0) {
    HFB_TRY(symbols, slice(file, layout->symbol_table, layout->symbol_count * layout->symbol_size, "the symbol table"));
    strings = file.subspan(layout->symbol_table + symbols.size());
  }

  HostBinary host{layout->description};
  if (layout->is_linked) {
    const Bytes optional = layout->optional_header;
    HFB_TRY(const auto magic, read_at<std::uint16_t>(optional, 0, "the optional header"));
    if (magic != kOptionalMagic64) return fail(Errc::damaged, "the optional header has magic ", hex(magic));
    HFB_TRY(const auto base, read_at<std::uint64_t>(optional, kImageBaseField, "the optional header"));
    HFB_TRY(const auto imports, read_at<std::uint32_t>(optional, kImportTableField, "the optional header"));
    HFB_CHECK(read_sections(host, file, *layout, strings, base));
    if (imports != 0) HFB_CHECK(read_import_table(host, base, imports, file.size()));
  } else {
    HFB_CHECK(read_sections(host, file, *layout, strings, 0));
    HFB_CHECK(read_undefined_symbols(host, symbols, *layout, strings));
  }
  host.sort();
  return host;
}

}  // namespace hfb
