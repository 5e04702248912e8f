// COFF objects, and PE programs and DLLs, as the search for device code sees them.
#include "runtime/format/host/coff_file.h"
#include "runtime/format/host/host_binary.h"

namespace hfb {
namespace {

// In the optional header of a 64-bit file.
constexpr std::uint16_t kOptionalMagic64 = 0x20b;
constexpr std::uint64_t kImageBaseField = 24;
constexpr std::uint64_t kImportTableField = 120;

struct ImportedLibrary {
  std::uint32_t lookup_table, time, forwarder, name, address_table;
};

Status read_undefined_symbols(HostBinary& host, const CoffFile& coff) {
  HFB_TRY(const std::vector<CoffSymbol> symbols, coff.all_symbols());
  for (const CoffSymbol& symbol : symbols) {
    if (symbol.section != 0) continue;
    HFB_TRY(const std::string_view name, coff.name_of(symbol));
    constexpr std::string_view kImportPrefix = "__imp_";
    host.linkage.imports.push_back(name.substr(name.starts_with(kImportPrefix) ? kImportPrefix.size() : 0));
  }
  return {};
}

Status read_object(HostBinary& host, const CoffFile& coff) {
  std::vector<HostRange> ranges;
  std::uint64_t end = 0;
  for (const CoffSection& section : coff.sections) {
    ranges.push_back({place_section(end, section.header.alignment()), section.bytes});
    end = ranges.back().address + section.bytes.size();
  }
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    const CoffSection& section = coff.sections[index];
    if (section.bytes.empty()) continue;
    host.sections.push_back({section.name, ranges[index]});
    if (section.header.is_code()) continue;
    const std::size_t known = host.pointers.size();
    HFB_TRY(const std::vector<CoffRelocation> relocations, coff.relocations_of(section));
    for (const CoffRelocation& relocation : relocations) {
      if (relocation.addend_size != sizeof(std::uint64_t)) continue;
      HFB_TRY(const CoffSymbol symbol, coff.symbol(relocation.symbol));
      HFB_TRY(const auto addend, read_at<std::uint64_t>(section.bytes, relocation.offset, "a pointer"));
      if (symbol.section == 0 || symbol.section > ranges.size()) continue;
      host.pointers.push_back(
          {ranges[index].address + relocation.offset, ranges[symbol.section - 1].address + symbol.value + addend});
    }
    host.segments.push_back({ranges[index], host.pointers.size() > known});
  }
  return read_undefined_symbols(host, coff);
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

Status read_linked(HostBinary& host, const CoffFile& coff) {
  const Bytes optional = coff.optional_header;
  HFB_TRY(const auto magic, read_at<std::uint16_t>(optional, 0, "the optional header"));
  if (magic != kOptionalMagic64) return fail(Errc::damaged, "the optional header has magic ", hex(magic));
  HFB_TRY(const auto base, read_at<std::uint64_t>(optional, kImageBaseField, "the optional header"));
  HFB_TRY(const auto imports, read_at<std::uint32_t>(optional, kImportTableField, "the optional header"));
  for (const CoffSection& section : coff.sections) {
    if (section.bytes.empty()) continue;
    const HostRange range{base + section.header.address, section.bytes};
    host.sections.push_back({section.name, range});
    host.segments.push_back({range, !section.header.is_code()});
  }
  host.sort();
  return imports == 0 ? Status() : read_import_table(host, base, imports, coff.file.size());
}

}  // namespace

Result<HostBinary> read_host_coff(Bytes file) {
  HFB_TRY(const CoffFile coff, CoffFile::open(file));
  HostBinary host{!coff.is_linked ? "COFF object" : coff.is_library ? "PE library" : "PE program"};
  HFB_CHECK(coff.is_linked ? read_linked(host, coff) : read_object(host, coff));
  host.sort();
  return host;
}

}  // namespace hfb
