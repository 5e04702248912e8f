#include "runtime/format/host/elf_file.h"

#include <map>

namespace hfb {

Result<ElfFile> ElfFile::open(Bytes bytes) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  Handle elf(elf_memory(const_cast<char*>(as_text(bytes).data()), bytes.size()), &elf_end);
  if (!elf) return fail(Errc::damaged, "not a valid ELF file: ", elf_errmsg(-1));
  if (elf_kind(elf.get()) != ELF_K_ELF) return fail(Errc::damaged, "not an ELF file");
  return ElfFile(bytes, std::move(elf));
}

std::vector<ElfFile::Section> ElfFile::sections_of_type(std::uint32_t type) const {
  std::vector<Section> sections;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != type) continue;
    if (Elf_Data* data = elf_getdata(section, nullptr)) sections.push_back({header, data});
  }
  return sections;
}

std::vector<Bytes> ElfFile::find_notes(std::string_view owner, std::uint32_t type) const {
  std::vector<Bytes> found;
  for (const auto& [header, data] : sections_of_type(SHT_NOTE)) {
    const Result<Bytes> notes = slice(bytes_, header.sh_offset, header.sh_size, "a note section");
    GElf_Nhdr note;
    std::size_t name = 0;
    std::size_t content = 0;
    for (std::size_t next = 0; notes && (next = gelf_getnote(data, next, &note, &name, &content));) {
      // The name's length counts its terminator.
      if (note.n_type == type && note.n_namesz == owner.size() + 1 && starts_with(notes->subspan(name), owner)) {
        found.push_back(notes->subspan(content, note.n_descsz));
      }
    }
  }
  return found;
}

std::optional<std::uint64_t> ElfFile::symbol_value(std::string_view name) const {
  for (const auto& [header, data] : sections_of_type(SHT_SYMTAB)) {
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(data, index, &symbol); ++index) {
      const char* found = elf_strptr(elf_.get(), header.sh_link, symbol.st_name);
      if (found && found == name) return symbol.st_value;
    }
  }
  return std::nullopt;
}

std::vector<std::uint64_t> ElfFile::init_array() const {
  std::map<std::uint64_t, std::uint64_t> by_slot;
  for (const Section& array : sections_of_type(SHT_INIT_ARRAY)) {
    for (const Section& relocations : sections_of_type(SHT_RELA)) {
      GElf_Rela relocation;
      for (int index = 0; gelf_getrela(relocations.data, index, &relocation); ++index) {
        if (relocation.r_offset - array.header.sh_addr >= array.header.sh_size) continue;
        by_slot[relocation.r_offset] = static_cast<std::uint64_t>(relocation.r_addend);
      }
    }
  }
  std::vector<std::uint64_t> addresses;
  addresses.reserve(by_slot.size());
  for (const auto& [slot, address] : by_slot) addresses.push_back(address);
  return addresses;
}

}  // namespace hfb
