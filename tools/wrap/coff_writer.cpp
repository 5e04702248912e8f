// COFF has no groups. Each once-only section is a COMDAT of its own, led by a symbol that is named after the object's
// signature, and is reached only through external symbols. A linker takes the first of each, and so all from one copy.

#include <algorithm>
#include <array>
#include <limits>

#include "runtime/format/host/coff_file.h"
#include "tools/support/output_file.h"
#include "tools/wrap/object.h"

namespace hfb::tool {
namespace {

struct FileHeader {
  std::uint16_t machine = 0x8664;
  std::uint16_t section_count;
  std::uint32_t time = 0;
  std::uint32_t symbol_table;
  std::uint32_t symbol_count;
  std::uint32_t unused = 0;
};

struct [[gnu::packed]] SymbolRecord {
  std::uint32_t zero = 0;
  std::uint32_t name;  // in the string table
  std::uint32_t value = 0;
  std::uint16_t section = 0;  // from 1; 0 if the symbol is undefined
  std::uint16_t type = 0;
  std::uint8_t storage;
  std::uint8_t auxiliary_count = 0;
};

// It follows a section's own symbol, and counts as a symbol.
struct [[gnu::packed]] SectionDefinition {
  std::uint32_t size;
  std::uint16_t relocation_count;
  std::array<std::uint8_t, 6> unused{};
  std::uint16_t associate;
  std::uint8_t selection;
  std::array<std::uint8_t, 3> padding{};
};

struct [[gnu::packed]] RelocationRecord {
  std::uint32_t offset;
  std::uint32_t symbol;
  std::uint16_t type;
};

static_assert(sizeof(FileHeader) == 20 && sizeof(RelocationRecord) == 10);
static_assert(sizeof(SymbolRecord) == 18 && sizeof(SectionDefinition) == 18);

constexpr std::uint32_t kCode = 0x60000020;
constexpr std::uint32_t kConstant = 0x40000040;
constexpr std::uint32_t kData = 0xc0000040;
constexpr std::uint32_t kComdat = 0x1000;
constexpr std::uint32_t kManyRelocations = 0x01000000;  // the count is in the first of them
constexpr std::uint16_t kFunctionType = 0x20;
constexpr std::uint8_t kExternal = 2;
constexpr std::uint8_t kStatic = 3;
constexpr std::uint8_t kSelectAny = 2;
constexpr std::uint8_t kSelectAssociative = 5;
constexpr std::uint16_t kAbsolute64 = 1;
constexpr std::uint16_t kFromImageBase = 3;
constexpr std::uint16_t kRelative32 = 4;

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
    std::vector<std::byte> file(sizeof(FileHeader) + object_.sections.size() * sizeof(CoffSectionHeader));
    std::vector<std::byte> sections;
    for (const ObjectSection& section : object_.sections) append(sections, bytes_of(write_section(section, file)));

    std::vector<std::byte> head;
    append(head, bytes_of(FileHeader{.section_count = static_cast<std::uint16_t>(object_.sections.size()),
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

  std::uint32_t symbol_count() const { return narrow(symbols_.size() / sizeof(SymbolRecord)); }

  std::uint32_t add_string(std::string_view text) {
    const std::uint32_t offset = narrow(sizeof(std::uint32_t) + strings_.size());
    strings_ += concat(text, '\0');
    return offset;
  }

  std::uint32_t add_symbol(const SymbolRecord& symbol) {
    append(symbols_, bytes_of(symbol));
    return symbol_count() - 1;
  }

  std::uint32_t define(std::string_view name, const Place& place, std::uint16_t type = 0) {
    return add_symbol({.name = add_string(name),
                       .value = narrow(place.offset),
                       .section = sections_.at(place.section).number,
                       .type = type,
                       .storage = kExternal});
  }

  void declare(const ObjectSection& section) {
    Declared& declared = sections_[&section];
    declared.number = static_cast<std::uint16_t>(sections_.size());
    declared.name = add_string(section.name);
    declared.symbol =
        add_symbol({.name = declared.name, .section = declared.number, .storage = kStatic, .auxiliary_count = 1});
    // Nothing refers to a function table, so it stays or goes with the code that it describes.
    const bool follows_code = section.kind == SectionKind::function_table;
    const ObjectSection* code = follows_code ? section.relocations.front().target.section : nullptr;
    append(symbols_,
           bytes_of(SectionDefinition{.size = narrow(section.bytes.size()),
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
        entry->second = add_symbol({.name = add_string(place.symbol), .type = kFunctionType, .storage = kExternal});
      }
      return {entry->second, place.offset};
    }
    const auto function = functions_.find({place.section, place.offset});
    if (function != functions_.end()) return {function->second, 0};
    return {sections_.at(place.section).symbol, place.offset};
  }

  CoffSectionHeader write_section(const ObjectSection& section, std::vector<std::byte>& file) {
    CoffSectionHeader record{.size = narrow(section.bytes.size()), .offset = narrow(file.size())};
    const std::string name =
        section.name.size() > record.name.size() ? concat('/', sections_.at(&section).name) : section.name;
    std::ranges::copy(name, record.name.begin());
    record.flags = section.kind == SectionKind::code ? kCode : section.kind == SectionKind::data ? kData : kConstant;
    record.flags |= narrow(std::bit_width(section.alignment)) << CoffSectionHeader::kAlignmentShift |
                    (section.is_once_only ? kComdat : 0);
    const std::size_t start = file.size();
    append(file, section.bytes);

    record.relocation_count = short_count(section);
    record.relocations = section.relocations.empty() ? 0 : narrow(file.size());
    if (record.relocation_count == UINT16_MAX) {
      record.flags |= kManyRelocations;
      append(file, bytes_of(RelocationRecord{narrow(section.relocations.size() + 1)}));
    }
    for (const auto& [offset, kind, target] : section.relocations) {
      const auto [symbol, distance] = locate(target);
      const std::uint16_t type = kind == RelocationKind::absolute     ? kAbsolute64
                                 : kind == RelocationKind::from_image ? kFromImageBase
                                                                      : kRelative32;
      // The addend is in the field, whose upper half is zero already if it has one.
      std::ranges::copy(bytes_of(narrow(distance)), &file[start + offset]);
      append(file, bytes_of(RelocationRecord{narrow(offset), symbol, type}));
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
