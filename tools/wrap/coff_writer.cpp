// COFF has no groups. Each once-only section is a COMDAT of its own, led by a symbol that is named after the object's
// signature, and is reached only through external symbols. A linker takes the first of each, and so all from one copy.

#include <algorithm>
#include <limits>

#include "runtime/format/host/coff_file.h"
#include "tools/support/output_file.h"
#include "tools/wrap/object.h"

namespace hfb::tool {
namespace {

constexpr std::uint32_t kCode = 0x60000020;
constexpr std::uint32_t kConstant = 0x40000040;
constexpr std::uint32_t kData = 0xc0000040;
constexpr std::uint32_t kComdat = 0x1000;
constexpr std::uint16_t kFunctionType = 0x20;
constexpr std::uint8_t kSelectAny = 2;
constexpr std::uint8_t kSelectAssociative = 5;

// The writer checks at the end that the file, and so every offset in it, is small enough.
std::uint32_t narrow(std::uint64_t value) { return static_cast<std::uint32_t>(value); }

class CoffWriter {
 public:
  explicit CoffWriter(const Object& object) : object_(object) {
    for (const ObjectSection& section : object.sections) declare(section);
    for (const auto& [name, symbol] : object.symbols) define(name, symbol.place);
    // Control Flow Guard lets `atexit` and the C runtime call only what a function symbol names.
    for (const Place& start : object.functions) {
      functions_[{start.section, start.offset}] =
          define(concat(object.signature, ".at", start.offset), start, kFunctionType);
    }
  }

  std::vector<std::byte> write() {
    std::vector<std::byte> file(sizeof(coff::FileHeader) + object_.sections.size() * sizeof(coff::SectionRecord));
    std::vector<std::byte> sections;
    for (const ObjectSection& section : object_.sections) append(sections, bytes_of(write_section(section, file)));

    std::vector<std::byte> head;
    append(head, bytes_of(coff::FileHeader{.machine = coff::kMachineAmd64,
                                           .section_count = static_cast<std::uint16_t>(object_.sections.size()),
                                           .symbol_table = narrow(file.size()),
                                           .symbol_count = symbol_count()}));
    append(head, sections);
    std::ranges::copy(head, file.begin());
    append(file, symbols_);
    append(file, bytes_of(narrow(sizeof(std::uint32_t) + strings_.size())));
    append(file, as_bytes(strings_));
    return file;
  }

 private:
  struct Declared {
    std::uint16_t number;
    std::uint32_t name;
    std::uint32_t symbol;  // at its start
  };

  static std::uint16_t short_count(const ObjectSection& section) {
    return static_cast<std::uint16_t>(std::min<std::size_t>(section.relocations.size(), UINT16_MAX));
  }

  std::uint32_t symbol_count() const { return narrow(symbols_.size() / sizeof(coff::SymbolRecord<>)); }

  std::uint32_t add_string(std::string_view text) {
    const std::uint32_t offset = narrow(sizeof(std::uint32_t) + strings_.size());
    strings_ += concat(text, '\0');
    return offset;
  }

  std::uint32_t add_symbol(const coff::SymbolRecord<>& symbol) {
    append(symbols_, bytes_of(symbol));
    return symbol_count() - 1;
  }

  std::uint32_t define(std::string_view name, const Place& place, std::uint16_t type = 0) {
    return add_symbol({.name = add_string(name),
                       .value = narrow(place.offset),
                       .section = sections_.at(place.section).number,
                       .type = type,
                       .storage_class = coff::kExternalClass});
  }

  void declare(const ObjectSection& section) {
    Declared& declared = sections_[&section];
    declared.number = static_cast<std::uint16_t>(sections_.size());
    declared.name = add_string(section.name);
    declared.symbol = add_symbol(
        {.name = declared.name, .section = declared.number, .storage_class = coff::kStaticClass, .extra_rows = 1});
    // Nothing refers to a function table, so it stays or goes with the code that it describes.
    const bool follows_code = section.kind == SectionKind::function_table;
    const ObjectSection* code = follows_code ? section.relocations.front().target.section : nullptr;
    append(symbols_,
           bytes_of(coff::SectionDefinition{.size = narrow(section.bytes.size()),
                                            .relocation_count = short_count(section),
                                            .associate = follows_code ? sections_.at(code).number : std::uint16_t{0},
                                            .selection = follows_code           ? kSelectAssociative
                                                         : section.is_once_only ? kSelectAny
                                                                                : std::uint8_t{0}}));
    if (section.is_once_only && !follows_code) declared.symbol = define(object_.signature + section.name, {&section});
  }

  // The symbol, and the distance from it.
  std::pair<std::uint32_t, std::uint64_t> locate(const Place& place) {
    if (!place.section) {
      const auto [entry, is_new] = imports_.try_emplace(place.symbol);
      if (is_new) {
        entry->second = add_symbol(
            {.name = add_string(place.symbol), .type = kFunctionType, .storage_class = coff::kExternalClass});
      }
      return {entry->second, place.offset};
    }
    const auto function = functions_.find({place.section, place.offset});
    if (function != functions_.end()) return {function->second, 0};
    return {sections_.at(place.section).symbol, place.offset};
  }

  coff::SectionRecord write_section(const ObjectSection& section, std::vector<std::byte>& file) {
    coff::SectionRecord record{.size = narrow(section.bytes.size()), .offset = narrow(file.size())};
    section.name.copy(record.name.data(), record.name.size());
    if (section.name.size() > record.name.size()) record.set_name_offset(sections_.at(&section).name);
    record.flags = section.kind == SectionKind::code ? kCode : section.kind == SectionKind::data ? kData : kConstant;
    if (section.is_once_only) record.flags |= kComdat;
    record.set_alignment(section.alignment);
    const std::size_t start = file.size();
    append(file, section.bytes);

    record.relocation_count = short_count(section);
    record.relocations = section.relocations.empty() ? 0 : narrow(file.size());
    if (record.relocation_count == UINT16_MAX) {
      record.flags |= coff::SectionRecord::kHasManyRelocations;
      append(file, bytes_of(coff::RelocationRecord{narrow(section.relocations.size() + 1)}));
    }
    for (const auto& [offset, kind, target] : section.relocations) {
      const auto [symbol, distance] = locate(target);
      const std::uint16_t type = kind == RelocationKind::absolute     ? coff::kAddr64
                                 : kind == RelocationKind::from_image ? coff::kAddr32Nb
                                                                      : coff::kRel32;
      // The addend is in the field, whose upper half is zero already if it has one.
      std::ranges::copy(bytes_of(narrow(distance)), &file[start + offset]);
      append(file, bytes_of(coff::RelocationRecord{narrow(offset), symbol, type}));
    }
    return record;
  }

  const Object& object_;
  std::string strings_;
  std::vector<std::byte> symbols_;
  std::map<const ObjectSection*, Declared> sections_;
  std::map<std::pair<const ObjectSection*, std::uint64_t>, std::uint32_t> functions_;
  std::map<std::string, std::uint32_t> imports_;
};

}  // namespace

Status write_coff_object(const Object& object, const Path& path) {
  const std::vector<std::byte> file = CoffWriter(object).write();
  if (file.size() > std::numeric_limits<std::uint32_t>::max()) {
    return fail(Errc::unsupported, "a COFF object cannot pass 4 GiB; wrap fewer images in each");
  }
  return replace_file(path, file);
}

}  // namespace hfb::tool
