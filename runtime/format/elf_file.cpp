#include "runtime/format/elf_file.h"

namespace hfb {

Result<ElfFile> ElfFile::open(Bytes bytes) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  Handle elf(elf_memory(const_cast<char*>(as_text(bytes).data()), bytes.size()), &elf_end);
  if (!elf) return fail(Errc::damaged, "not a valid ELF file: ", elf_errmsg(-1));
  if (elf_kind(elf.get()) != ELF_K_ELF) return fail(Errc::damaged, "not an ELF file");
  return ElfFile(bytes, std::move(elf));
}

std::optional<Bytes> ElfFile::find_note(std::string_view owner, std::uint32_t type) const {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_NOTE) continue;
    const Result<Bytes> notes = slice(bytes_, header.sh_offset, header.sh_size, "a note section");
    Elf_Data* data = elf_getdata(section, nullptr);
    if (!notes || !data) continue;

    GElf_Nhdr note;
    std::size_t name = 0;
    std::size_t content = 0;
    for (std::size_t next = 0; (next = gelf_getnote(data, next, &note, &name, &content));) {
      // The name's length counts its terminator.
      if (note.n_type == type && note.n_namesz == owner.size() + 1 && starts_with(notes->subspan(name), owner)) {
        return notes->subspan(content, note.n_descsz);
      }
    }
  }
  return std::nullopt;
}

std::optional<std::uint64_t> ElfFile::symbol_value(std::string_view name) const {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB) continue;
    Elf_Data* data = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(data, index, &symbol); ++index) {
      const char* found = elf_strptr(elf_.get(), header.sh_link, symbol.st_name);
      if (found && found == name) return symbol.st_value;
    }
  }
  return std::nullopt;
}

}  // namespace hfb
