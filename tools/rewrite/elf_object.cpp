// Rewriting an ELF object: sections shrink, and the symbols and relocations that point into them follow.
#include <elf.h>

#include "tools/rewrite/rewriters.h"
#include "tools/rewrite/section_splice.h"

namespace hfb::tool {
namespace {

constexpr Elf64_Word kCompactRelocations = 0x40000014;  // LLVM's SHT_CREL
constexpr Elf64_Word kOffloadBinaries = 0x6fff4c0b;     // SHT_LLVM_OFFLOADING

class ObjectRewriter {
 public:
  ObjectRewriter(const ElfFile& elf, Rewrite& rewrite) : elf_(elf), rewrite_(rewrite) {}

  Status run(const HostBinary& host, const Payloads& payloads) && {
    for (std::size_t index = 0; index < elf_.sections.size(); ++index) HFB_CHECK(survey(index, payloads));
    HFB_CHECK(apply_splices(splices_, host, payloads, rewrite_));
    HFB_CHECK(move_symbols());
    for (const ElfSection& section : elf_.sections) {
      if (section.header.sh_type == SHT_RELA) HFB_CHECK(move_relocations(section));
    }
    move_sections();
    return {};
  }

 private:
  Status survey(std::size_t index, const Payloads& payloads) {
    const ElfSection& section = elf_.sections[index];
    const SectionHeader& header = section.header;
    if (header.sh_type == SHT_REL || header.sh_type == kCompactRelocations) {
      // A call graph's profile has such a table, only to name its symbols.
      if (header.sh_info < elf_.sections.size() && !elf_.sections[header.sh_info].is_loaded()) return {};
      return fail(Errc::unsupported, "its relocations are in the REL or CREL form; build it without --crel");
    }
    if (header.sh_type == SHT_SYMTAB) symbols_ = rows_of<ElfSymbol>(section.bytes);
    if (header.sh_type == SHT_SYMTAB_SHNDX) large_numbers_ = section.bytes;
    if (section.bytes.empty() || (header.sh_flags & (SHF_EXECINSTR | SHF_MERGE)) != 0) return {};
    HFB_TRY(const SectionCuts cuts, cut_section(section.name, section.bytes, payloads));
    if (!cuts.cuts.empty()) splices_.try_emplace(index, section.name, section.bytes, header.sh_addralign, cuts);
    return {};
  }

  Result<const SectionSplice*> splice_of_symbol(std::uint64_t index) const {
    if (index >= symbols_.size()) return fail(Errc::damaged, "there is no symbol ", index);
    const Elf64_Section section = symbols_[index].st_shndx;
    if (section != SHN_XINDEX) return section < SHN_LORESERVE ? splice_of(splices_, section) : nullptr;
    HFB_TRY(const auto large, read_at<Elf64_Word>(large_numbers_, index * sizeof(Elf64_Word), "a symbol's section"));
    return splice_of(splices_, large);
  }

  Status move_symbols() {
    for (std::size_t index = 0; index < symbols_.size(); ++index) {
      HFB_TRY(const SectionSplice* splice, splice_of_symbol(index));
      if (!splice) continue;
      ElfSymbol symbol = symbols_[index];
      if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL) {
        HFB_CHECK(splice->check_survives(symbol.st_value, "a global symbol"));
      }
      symbol.st_size = splice->moved(symbol.st_value + symbol.st_size) - splice->moved(symbol.st_value);
      symbol.st_value = splice->moved(symbol.st_value);
      rewrite_.put(symbols_[index].place, symbol);
    }
    return {};
  }

  Status move_relocations(const ElfSection& table) {
    const SectionSplice* home = splice_of(splices_, table.header.sh_info);
    for (Located<Elf64_Rela>& row : rows_of<Elf64_Rela>(table.bytes)) {
      HFB_TRY(const SectionSplice* target, splice_of_symbol(ELF64_R_SYM(row.r_info)));
      if (home) {
        HFB_TRY(row.r_offset, home->moved_field(row.r_offset));
      }
      if (target) {
        const ElfSymbol& symbol = symbols_[ELF64_R_SYM(row.r_info)];
        HFB_TRY(row.r_addend,
                target->moved_addend(symbol.st_value, row.r_addend, ELF64_ST_TYPE(symbol.st_info) == STT_SECTION));
      }
      if (home || target) rewrite_.put(row.place, row.value());
    }
    return {};
  }

  void move_sections() {
    for (std::size_t index = 1; index < elf_.sections.size(); ++index) {
      Located<SectionHeader> header = elf_.sections[index].header;
      header.sh_offset = rewrite_.moved(header.sh_offset);
      if (const SectionSplice* splice = splice_of(splices_, index)) {
        header.sh_name += splice->name_shift();
        header.sh_size = splice->size();
        header.sh_addralign = splice->alignment();
        if (header.sh_type == kOffloadBinaries) header.sh_type = SHT_PROGBITS;
      }
      rewrite_.put(header.place, header.value());
    }
    rewrite_.put(rewrite_.input().data() + offsetof(ElfHeader, e_shoff), rewrite_.moved(elf_.header.e_shoff));
  }

  const ElfFile& elf_;
  Rewrite& rewrite_;
  SectionSplices splices_;
  std::vector<Located<ElfSymbol>> symbols_;
  Bytes large_numbers_;  // of the symbols' sections
};

}  // namespace

Status rewrite_elf_object(const ElfFile& elf, const HostBinary& host, const Payloads& payloads, Rewrite& rewrite) {
  return ObjectRewriter(elf, rewrite).run(host, payloads);
}

}  // namespace hfb::tool
