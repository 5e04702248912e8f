#include "runtime/format/host/host_elf.h"

#include <map>

#include "runtime/format/host/elf_file.h"

namespace hfb {
namespace {

enum class PointerKind { other, absolute, relative };

PointerKind pointer_kind(std::uint16_t machine, std::uint64_t type) {
  struct Types {
    std::uint16_t machine;
    std::uint32_t absolute, relative;
  };
  static constexpr Types kTypes[] = {{EM_X86_64, R_X86_64_64, R_X86_64_RELATIVE},
                                     {EM_AARCH64, R_AARCH64_ABS64, R_AARCH64_RELATIVE},
                                     {EM_PPC64, R_PPC64_ADDR64, R_PPC64_RELATIVE},
                                     {EM_RISCV, R_RISCV_64, R_RISCV_RELATIVE}};
  for (const Types& types : kTypes) {
    if (types.machine != machine) continue;
    if (type == types.absolute) return PointerKind::absolute;
    if (type == types.relative) return PointerKind::relative;
  }
  return PointerKind::other;
}

Error libelf_error(std::string_view what) { return fail(Errc::damaged, what, " cannot be read: ", elf_errmsg(-1)); }

class Reader {
 public:
  Reader(Bytes file, Elf* elf, const GElf_Ehdr& header) : file_(file), elf_(elf), header_(header) {}

  Result<HostBinary> read() && {
    host_.linkage.machine = header_.e_machine;
    HFB_CHECK(read_sections());
    HFB_CHECK(is_object() ? read_object() : read_linked());
    host_.sort();
    return std::move(host_);
  }

 private:
  struct Section {
    GElf_Shdr header;
    HostRange range;
  };
  using DynamicTags = std::multimap<std::int64_t, std::uint64_t>;

  bool is_object() const { return header_.e_type == ET_REL; }

  Status read_sections() {
    std::size_t count = 0;
    std::size_t names = 0;
    if (elf_getshdrnum(elf_, &count) != 0) return libelf_error("the section table");
    // libelf takes a table that is cut off for no table.
    if (count == 0 && header_.e_shnum != 0) {
      return out_of_bounds("the section table", header_.e_shoff, header_.e_shnum * sizeof(GElf_Shdr), file_.size());
    }
    if (count > 0 && elf_getshdrstrndx(elf_, &names) != 0) return libelf_error("the section table");

    std::uint64_t end = 0;
    sections_.resize(count);
    for (std::size_t index = 1; index < count; ++index) {
      auto& [header, range] = sections_[index];
      if (!gelf_getshdr(elf_getscn(elf_, index), &header)) return libelf_error("a section header");
      if (header.sh_type == SHT_NOBITS || header.sh_type == SHT_NULL) continue;
      HFB_TRY(range.bytes, slice(file_, header.sh_offset, header.sh_size, "a section"));
      range.address = is_object() ? place_section(end, header.sh_addralign) : header.sh_addr;
      end = range.address + range.bytes.size();
    }
    if (names == SHN_UNDEF || names >= count) return {};
    for (const Section& section : sections_) {
      if (section.range.bytes.empty()) continue;
      HFB_TRY(const auto name, read_string(sections_[names].range.bytes, section.header.sh_name, "a section's name"));
      host_.sections.push_back({name, section.range});
    }
    return {};
  }

  static bool is_data(const Section& section) {
    return (section.header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC;
  }

  Result<const Section*> section_at(std::uint64_t index) const {
    if (index >= sections_.size()) return fail(Errc::damaged, "there is no section ", index);
    return &sections_[index];
  }

  Status read_object() {
    host_.description = "ELF object";
    std::vector<bool> is_relocated(sections_.size());
    for (const Section& section : sections_) {
      if (section.header.sh_type == SHT_SYMTAB) HFB_CHECK(read_undefined_symbols(section));
      if (section.header.sh_type != SHT_RELA) continue;
      HFB_TRY(const Section* subject, section_at(section.header.sh_info));
      HFB_TRY(const Section* symbols, section_at(section.header.sh_link));
      if (!is_data(*subject)) continue;
      is_relocated[section.header.sh_info] = true;
      HFB_CHECK(read_relocations(section.range.bytes, subject->range.address, symbols->range.bytes, {}));
    }
    for (std::size_t index = 0; index < sections_.size(); ++index) {
      const Section& section = sections_[index];
      if (is_data(section) && !section.range.bytes.empty()) {
        host_.segments.push_back({section.range, is_relocated[index]});
      }
    }
    return {};
  }

  Status read_undefined_symbols(const Section& table) {
    HFB_TRY(const Section* names, section_at(table.header.sh_link));
    for (std::size_t at = sizeof(Elf64_Sym); at < table.range.bytes.size(); at += sizeof(Elf64_Sym)) {
      HFB_TRY(const auto symbol, read_at<Elf64_Sym>(table.range.bytes, at, "a symbol"));
      if (symbol.st_shndx == SHN_UNDEF) HFB_CHECK(add_import(symbol, names->range.bytes));
    }
    return {};
  }

  Status add_import(const Elf64_Sym& symbol, Bytes names) {
    HFB_TRY(const std::string_view name, read_string(names, symbol.st_name, "a symbol's name"));
    host_.linkage.imports.push_back(name);
    return {};
  }

  Status read_linked() {
    const bool is_fixed = header_.e_type == ET_EXEC;
    host_.description = is_fixed ? "ELF program" : "ELF shared library";
    std::size_t count = 0;
    if (elf_getphdrnum(elf_, &count) != 0) return libelf_error("the segment table");
    Bytes dynamic;
    for (std::size_t index = 0; index < count; ++index) {
      GElf_Phdr header;
      if (!gelf_getphdr(elf_, static_cast<int>(index), &header)) return libelf_error("a segment header");
      if (header.p_type == PT_INTERP) host_.description = "ELF program";
      if ((header.p_type != PT_LOAD && header.p_type != PT_DYNAMIC) || header.p_filesz == 0) continue;
      HFB_TRY(const Bytes bytes, slice(file_, header.p_offset, header.p_filesz, "a segment"));
      if (header.p_type == PT_DYNAMIC) {
        dynamic = bytes;
      } else {
        // Where the base address is not known until run time, the loader has to write every pointer.
        host_.segments.push_back({{header.p_vaddr, bytes}, is_fixed || (header.p_flags & PF_W) != 0});
      }
    }
    host_.sort();
    return read_dynamic(dynamic);
  }

  Status read_dynamic(Bytes dynamic) {
    DynamicTags tags;
    for (std::size_t at = 0; at < dynamic.size(); at += sizeof(Elf64_Dyn)) {
      HFB_TRY(const auto entry, read_at<Elf64_Dyn>(dynamic, at, "the dynamic section"));
      if (entry.d_tag == DT_NULL) break;
      tags.emplace(entry.d_tag, entry.d_un.d_val);
    }
    const auto value = [&](std::int64_t tag) { return tags.contains(tag) ? tags.find(tag)->second : 0; };
    const Bytes names = host_.at(value(DT_STRTAB)).bytes;
    HFB_CHECK(read_library_names(tags, names));

    // Every import has a relocation, so the number of symbols, which no header states, is not needed.
    for (const auto& [table, size] : {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
      HFB_TRY(const Bytes rows, slice(host_.at(value(table)).bytes, 0, value(size), "a relocation table"));
      HFB_CHECK(read_relocations(rows, 0, host_.at(value(DT_SYMTAB)).bytes, names));
    }
    return {};
  }

  Status read_library_names(const DynamicTags& tags, Bytes names) {
    Linkage& linkage = host_.linkage;
    for (const auto& [tag, offset] : tags) {
      std::string_view* field = tag == DT_NEEDED    ? &linkage.libraries.emplace_back()
                                : tag == DT_SONAME  ? &linkage.soname
                                : tag == DT_RPATH   ? &linkage.rpath
                                : tag == DT_RUNPATH ? &linkage.runpath
                                                    : nullptr;
      if (field) {
        HFB_TRY(*field, read_string(names, offset, "a name in the dynamic section"));
      }
    }
    return {};
  }

  // Undefined symbols become imports if `names` is given.
  Status read_relocations(Bytes rows, std::uint64_t base, Bytes symbols, Bytes names) {
    for (std::size_t at = 0; at < rows.size(); at += sizeof(Elf64_Rela)) {
      HFB_TRY(const auto row, read_at<Elf64_Rela>(rows, at, "a relocation"));
      const PointerKind kind = pointer_kind(header_.e_machine, ELF64_R_TYPE(row.r_info));
      const auto addend = static_cast<std::uint64_t>(row.r_addend);
      if (kind == PointerKind::relative) host_.pointers.push_back({base + row.r_offset, addend});
      if (ELF64_R_SYM(row.r_info) == STN_UNDEF) continue;

      HFB_TRY(const auto symbol, read_at<Elf64_Sym>(symbols, ELF64_R_SYM(row.r_info) * sizeof(Elf64_Sym), "a symbol"));
      if (symbol.st_shndx == SHN_UNDEF) {
        if (!names.empty()) HFB_CHECK(add_import(symbol, names));
      } else if (kind == PointerKind::absolute && symbol.st_shndx < SHN_LORESERVE) {
        const bool is_placed = is_object() && symbol.st_shndx < sections_.size();
        const std::uint64_t origin = is_placed ? sections_[symbol.st_shndx].range.address : 0;
        host_.pointers.push_back({base + row.r_offset, origin + symbol.st_value + addend});
      }
    }
    return {};
  }

  Bytes file_;
  Elf* elf_;
  GElf_Ehdr header_;
  std::vector<Section> sections_;
  HostBinary host_;
};

}  // namespace

Result<HostBinary> read_host_elf(Bytes file) {
  HFB_TRY(const ElfFile elf, ElfFile::open(file));
  GElf_Ehdr header;
  if (!gelf_getehdr(elf.handle(), &header)) return libelf_error("the ELF header");
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB) {
    return HostBinary{"32-bit or big-endian ELF file, which is not searched"};
  }
  if (header.e_type != ET_REL && header.e_type != ET_EXEC && header.e_type != ET_DYN) return HostBinary{"ELF file"};
  return Reader(file, elf.handle(), header).read();
}

}  // namespace hfb
