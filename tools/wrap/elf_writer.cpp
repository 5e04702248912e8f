#include <libelf.h>

#include <memory>

#include "tools/support/output_file.h"
#include "tools/wrap/object.h"

namespace hfb::tool {
namespace {

// One row of the section table, with its content.
struct Row {
  Elf64_Shdr header;
  Bytes content;
};

template <class T>
Bytes bytes_in(const std::vector<T>& items) {
  return std::as_bytes(std::span(items));
}

// The rows are: none, the strings, the symbols, the group, the object's own sections, and then their relocations.
class SectionTable {
 public:
  static constexpr Elf64_Word kStrings = 1;
  static constexpr Elf64_Word kSymbols = 2;
  static constexpr Elf64_Word kGroup = 3;

  explicit SectionTable(const Object& object) : rows_(kGroup + 1) {
    for (const ObjectSection& section : object.sections) add_section(section);
    const auto first_global = static_cast<Elf64_Word>(symbols_.size());
    for (const auto& [name, symbol] : object.symbols) {
      globals_[name] = add_symbol({add_string(name), ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT), STV_HIDDEN,
                                   places_.at(symbol.place.section).row, symbol.place.offset, symbol.size});
    }
    for (const ObjectSection& section : object.sections) add_relocations(section);
    rows_.push_back({{.sh_name = add_string(".note.GNU-stack"), .sh_type = SHT_PROGBITS, .sh_addralign = 1}});

    rows_[kGroup] = {{add_string(".group"), SHT_GROUP, 0, 0, 0, 0, kSymbols, globals_.at(object.signature),
                      alignof(Elf64_Word), sizeof(Elf64_Word)},
                     bytes_in(group_)};
    rows_[kSymbols] = {
        {add_string(".symtab"), SHT_SYMTAB, 0, 0, 0, 0, kStrings, first_global, alignof(Elf64_Sym), sizeof(Elf64_Sym)},
        bytes_in(symbols_)};
    rows_[kStrings].header = {.sh_name = add_string(".strtab"), .sh_type = SHT_STRTAB, .sh_addralign = 1};
    rows_[kStrings].content = as_bytes(strings_);
  }

  // They borrow from this and from the object.
  std::span<const Row> rows() const { return std::span(rows_).subspan(1); }

 private:
  struct Placed {
    Elf64_Half row;
    Elf64_Word symbol;
  };

  Elf64_Word add_string(std::string_view text) {
    const auto offset = static_cast<Elf64_Word>(strings_.size());
    strings_ += concat(text, '\0');
    return offset;
  }

  Elf64_Word add_symbol(const Elf64_Sym& symbol) {
    symbols_.push_back(symbol);
    return static_cast<Elf64_Word>(symbols_.size() - 1);
  }

  Elf64_Half add_row(Row row, bool is_once_only) {
    const auto index = static_cast<Elf64_Half>(rows_.size());
    if (is_once_only) {
      row.header.sh_flags |= SHF_GROUP;
      group_.push_back(index);
    }
    rows_.push_back(row);
    return index;
  }

  void add_section(const ObjectSection& section) {
    const SectionKind kind = section.kind;
    // Nothing refers to a section outside the group, and it must survive --gc-sections all the same.
    const Elf64_Xword flags = Elf64_Xword{SHF_ALLOC} | (kind == SectionKind::code ? SHF_EXECINSTR : 0U) |
                              (kind == SectionKind::data || kind == SectionKind::constructors ? SHF_WRITE : 0U) |
                              (section.is_once_only ? 0U : SHF_GNU_RETAIN);
    const Elf64_Word type = kind == SectionKind::constructors ? SHT_INIT_ARRAY : SHT_PROGBITS;
    const Elf64_Half row = add_row(
        {{.sh_name = add_string(section.name), .sh_type = type, .sh_flags = flags, .sh_addralign = section.alignment},
         section.bytes},
        section.is_once_only);
    places_[&section] = {row, add_symbol({0, ELF64_ST_INFO(STB_LOCAL, STT_SECTION), STV_DEFAULT, row})};
  }

  Elf64_Word symbol_of(const Place& place) {
    if (place.section) return places_.at(place.section).symbol;
    const auto [entry, is_new] = globals_.try_emplace(place.symbol);
    // The bounds of a section must be this module's own.
    const bool is_bound = place.symbol.starts_with("__start_") || place.symbol.starts_with("__stop_");
    if (is_new) {
      entry->second = add_symbol({add_string(place.symbol), ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE),
                                  static_cast<unsigned char>(is_bound ? STV_HIDDEN : STV_DEFAULT)});
    }
    return entry->second;
  }

  void add_relocations(const ObjectSection& section) {
    if (section.relocations.empty()) return;
    std::vector<Elf64_Rela>& table = relocations_.emplace_back();
    for (const auto& [offset, kind, target] : section.relocations) {
      const Elf64_Word type = kind == RelocationKind::absolute ? R_X86_64_64
                              : kind == RelocationKind::call   ? R_X86_64_PLT32
                                                               : R_X86_64_PC32;
      const Elf64_Sxword field = kind == RelocationKind::absolute ? 0 : sizeof(std::int32_t);
      table.push_back(
          {offset, ELF64_R_INFO(symbol_of(target), type), static_cast<Elf64_Sxword>(target.offset) - field});
    }
    add_row({{add_string(".rela" + section.name), SHT_RELA, SHF_INFO_LINK, 0, 0, 0, kSymbols, places_.at(&section).row,
              alignof(Elf64_Rela), sizeof(Elf64_Rela)},
             bytes_in(table)},
            section.is_once_only);
  }

  std::vector<Row> rows_;
  std::string strings_ = std::string(1, '\0');
  std::vector<Elf64_Sym> symbols_ = {Elf64_Sym{}};
  std::vector<Elf64_Word> group_ = {GRP_COMDAT};
  std::deque<std::vector<Elf64_Rela>> relocations_;
  std::map<const ObjectSection*, Placed> places_;
  std::map<std::string, Elf64_Word> globals_;
};

bool write_rows(Elf* elf, std::span<const Row> rows) {
  Elf64_Ehdr* file = elf64_newehdr(elf);
  if (!file) return false;
  file->e_ident[EI_DATA] = ELFDATA2LSB;
  file->e_ident[EI_OSABI] = ELFOSABI_GNU;  // which SHF_GNU_RETAIN needs
  file->e_type = ET_REL;
  file->e_machine = EM_X86_64;
  file->e_version = EV_CURRENT;
  file->e_shstrndx = SectionTable::kStrings;
  for (const Row& row : rows) {
    Elf_Scn* section = elf_newscn(elf);
    Elf64_Shdr* header = elf64_getshdr(section);
    Elf_Data* data = elf_newdata(section);
    if (!header || !data) return false;
    *header = row.header;
    *data = {const_cast<std::byte*>(row.content.data()),
             ELF_T_BYTE,
             EV_CURRENT,
             row.content.size(),
             0,
             row.header.sh_addralign};
  }
  return elf_update(elf, ELF_C_WRITE) >= 0;
}

}  // namespace

Status write_elf_object(const Object& object, const Path& path) {
  const SectionTable table(object);
  HFB_TRY(OutputFile file, OutputFile::create(path));
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_begin(file.descriptor(), ELF_C_WRITE, nullptr), &elf_end);
  if (!elf || !write_rows(elf.get(), table.rows())) {
    return fail(Errc::file, "cannot write ", shown(path), ": ", elf_errmsg(-1));
  }
  return file.commit();
}

}  // namespace hfb::tool
