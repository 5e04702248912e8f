// Rewriting a COFF object: sections shrink, and the symbols and relocations that point into them follow.
#include "runtime/format/host/coff_file.h"
#include "tools/rewrite/rewriters.h"
#include "tools/rewrite/section_splice.h"

namespace hfb::tool {
namespace {

// Nothing grows enough to need more bits than it had.
std::uint32_t narrow(std::uint64_t value) { return static_cast<std::uint32_t>(value); }

class CoffRewriter {
 public:
  CoffRewriter(const CoffFile& coff, Rewrite& rewrite) : coff_(coff), rewrite_(rewrite) {}

  Status run(const HostBinary& host, const Payloads& payloads) && {
    for (std::size_t index = 0; index < coff_.sections.size(); ++index) {
      const CoffSection& section = coff_.sections[index];
      if (section.bytes.empty() || section.header.is_code()) continue;
      HFB_TRY(const SectionCuts cuts, cut_section(section.name, section.bytes, payloads));
      constexpr std::uint64_t kDefaultAlignment = 16;
      const std::uint64_t alignment = section.header.alignment() ? section.header.alignment() : kDefaultAlignment;
      if (!cuts.cuts.empty()) splices_.try_emplace(index + 1, section.name, section.bytes, alignment, cuts);
    }
    HFB_CHECK(apply_splices(splices_, host, payloads, rewrite_));
    HFB_CHECK(move_symbols());
    for (std::size_t index = 0; index < coff_.sections.size(); ++index) {
      HFB_CHECK(move_relocations(coff_.sections[index], splice_of(splices_, index + 1)));
      move_section(coff_.sections[index], splice_of(splices_, index + 1));
    }
    HFB_TRY(const auto symbol_table, read_at<std::uint32_t>(coff_.symbol_table_field, 0, "the COFF header"));
    rewrite_.put(coff_.symbol_table_field.data(), narrow(rewrite_.moved(symbol_table)));
    return {};
  }

 private:
  Status move_symbols() {
    HFB_TRY(const std::vector<CoffSymbol> symbols, coff_.all_symbols());
    for (const CoffSymbol& symbol : symbols) {
      const SectionSplice* splice = splice_of(splices_, symbol.section);
      if (!splice) continue;
      if (symbol.is_external) HFB_CHECK(splice->check_survives(symbol.value, "a global symbol"));
      rewrite_.put(symbol.record.data() + offsetof(coff::SymbolRecord<>, value), narrow(splice->moved(symbol.value)));
      if (!symbol.defines_section) continue;
      HFB_TRY(auto definition, read_at<coff::SectionDefinition>(symbol.extra_rows, 0, "a section's symbol"));
      definition.size = narrow(splice->size());
      definition.checksum = 0;
      rewrite_.put(symbol.extra_rows.data(), definition);
    }
    return {};
  }

  Status move_relocations(const CoffSection& section, const SectionSplice* home) {
    HFB_TRY(const std::vector<CoffRelocation> relocations, coff_.relocations_of(section));
    for (const CoffRelocation& relocation : relocations) {
      if (home) {
        HFB_TRY(const std::uint64_t offset, home->moved_field(relocation.offset));
        rewrite_.put(relocation.record.data() + offsetof(coff::RelocationRecord, offset), narrow(offset));
      }
      HFB_TRY(const CoffSymbol symbol, coff_.symbol(relocation.symbol));
      const SectionSplice* target = splice_of(splices_, symbol.section);
      // Debug information names a section's number, which has no addend.
      if (!target || (relocation.addend_size == 0 && section.name.starts_with(".debug"))) continue;
      if (relocation.addend_size == sizeof(std::int64_t)) {
        HFB_CHECK(move_addend<std::int64_t>(section.bytes, relocation.offset, symbol, *target));
      } else if (relocation.addend_size == sizeof(std::int32_t)) {
        HFB_CHECK(move_addend<std::int32_t>(section.bytes, relocation.offset, symbol, *target));
      } else {
        return fail(Errc::unsupported, "a relocation of an unusual type points into a section with device code");
      }
    }
    return {};
  }

  template <class Addend>
  Status move_addend(Bytes section, std::uint64_t offset, const CoffSymbol& symbol, const SectionSplice& target) {
    HFB_TRY(const auto old, read_at<Addend>(section, offset, "a relocated field"));
    HFB_TRY(const std::int64_t addend, target.moved_addend(symbol.value, old, symbol.defines_section));
    rewrite_.put(section.data() + offset, static_cast<Addend>(addend));
    return {};
  }

  void move_section(const CoffSection& section, const SectionSplice* splice) {
    coff::SectionRecord header = section.header;
    for (std::uint32_t* offset : {&header.offset, &header.relocations, &header.lines}) {
      *offset = narrow(rewrite_.moved(*offset));
    }
    if (splice) {
      header.size = narrow(splice->size());
      header.set_alignment(splice->alignment());
      if (splice->name_shift() > 0) header.set_name_offset(header.name_offset().value_or(0) + splice->name_shift());
    }
    rewrite_.put(section.record.data(), header);
  }

  const CoffFile& coff_;
  Rewrite& rewrite_;
  SectionSplices splices_;
};

}  // namespace

Status rewrite_coff_object(const HostBinary& host, const Payloads& payloads, Rewrite& rewrite) {
  HFB_TRY(const CoffFile coff, CoffFile::open(rewrite.input()));
  return CoffRewriter(coff, rewrite).run(host, payloads);
}

}  // namespace hfb::tool
