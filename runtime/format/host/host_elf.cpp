// ELF programs, shared libraries and objects, as the search for device code sees them.
#include <elf.h>

#include <map>

#include "runtime/format/host/elf_file.h"
#include "runtime/format/host/host_binary.h"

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

class Reader {
 public:
  Reader(Bytes file, const ElfFile& elf) : file_(file), elf_(elf) {}

  Result<HostBinary> read() && {
    host_.linkage.machine = elf_.header.e_machine;
    place_sections();
    HFB_CHECK(is_object() ? read_object() : read_linked());
    host_.sort();
    return std::move(host_);
  }

 private:
  using DynamicTags = std::multimap<std::int64_t, std::uint64_t>;

  bool is_object() const { return elf_.header.is_relocatable(); }

  void place_sections() {
    std::uint64_t end = 0;
    for (const auto& [header, name, bytes] : elf_.sections) {
      HostRange& range = ranges_.emplace_back();
      if (header.sh_type == SHT_NOBITS || header.sh_type == SHT_NULL) continue;
      range = {is_object() ? place_section(end, header.sh_addralign) : header.sh_addr, bytes};
      end = range.address + bytes.size();
      if (!bytes.empty()) host_.sections.push_back({name, range});
    }
  }

  bool is_data(std::size_t section) const {
    return (elf_.sections[section].header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC;
  }

  Status read_object() {
    host_.description = "ELF object";
    HFB_TRY(const std::vector<NamedSymbol> symbols, elf_.symbols(SHT_SYMTAB));
    for (const NamedSymbol& symbol : symbols) {
      if (symbol.st_shndx == SHN_UNDEF) host_.linkage.imports.push_back(symbol.name);
    }
    std::vector<bool> is_relocated(ranges_.size());
    for (const auto& [header, name, rows] : elf_.sections) {
      if (header.sh_type != SHT_RELA) continue;
      if (const std::uint32_t last = std::max(header.sh_info, header.sh_link); last >= ranges_.size()) {
        return fail(Errc::damaged, "there is no section ", last);
      }
      if (!is_data(header.sh_info)) continue;
      is_relocated[header.sh_info] = true;
      HFB_CHECK(read_relocations(rows, ranges_[header.sh_info].address, ranges_[header.sh_link].bytes, {}));
    }
    for (std::size_t index = 0; index < ranges_.size(); ++index) {
      if (is_data(index) && !ranges_[index].bytes.empty())
        host_.segments.push_back({ranges_[index], is_relocated[index]});
    }
    return {};
  }

  Status read_linked() {
    const bool is_fixed = elf_.header.e_type == ET_EXEC;
    host_.description = is_fixed ? "ELF program" : "ELF shared library";
    Bytes dynamic;
    for (const SegmentHeader& header : elf_.segments) {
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
      const PointerKind kind = pointer_kind(elf_.header.e_machine, ELF64_R_TYPE(row.r_info));
      const auto addend = static_cast<std::uint64_t>(row.r_addend);
      if (kind == PointerKind::relative) host_.pointers.push_back({base + row.r_offset, addend});
      if (ELF64_R_SYM(row.r_info) == STN_UNDEF) continue;

      HFB_TRY(const auto symbol, read_at<ElfSymbol>(symbols, ELF64_R_SYM(row.r_info) * sizeof(ElfSymbol), "a symbol"));
      if (symbol.st_shndx == SHN_UNDEF) {
        if (names.empty()) continue;
        HFB_TRY(host_.linkage.imports.emplace_back(), read_string(names, symbol.st_name, "a symbol's name"));
      } else if (kind == PointerKind::absolute && symbol.st_shndx < SHN_LORESERVE) {
        const bool is_placed = is_object() && symbol.st_shndx < ranges_.size();
        const std::uint64_t origin = is_placed ? ranges_[symbol.st_shndx].address : 0;
        host_.pointers.push_back({base + row.r_offset, origin + symbol.st_value + addend});
      }
    }
    return {};
  }

  Bytes file_;
  const ElfFile& elf_;
  std::vector<HostRange> ranges_;  // of each section
  HostBinary host_;
};

}  // namespace

Result<HostBinary> read_host_elf(Bytes file) {
  HFB_TRY(const ElfHeader header, read_elf_header(file));
  if (!header.is_64_bit_little_endian()) return HostBinary{"32-bit or big-endian ELF file, which is not searched"};
  if (header.e_type != ET_REL && header.e_type != ET_EXEC && header.e_type != ET_DYN) return HostBinary{"ELF file"};
  HFB_TRY(const ElfFile elf, ElfFile::read(file));
  return Reader(file, elf).read();
}

}  // namespace hfb
