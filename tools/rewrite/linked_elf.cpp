// Rewriting a linked ELF file: carries out the plan that linked_plan.h describes.
#include <algorithm>

#include "tools/rewrite/linked_plan.h"
#include "tools/rewrite/rewriters.h"

namespace hfb::tool {
namespace {

constexpr std::uint64_t kWord = sizeof(std::uint64_t);

// What follows the annex in the file moves by a multiple of this.
constexpr std::uint64_t kAnnexAlignment = 64;

struct Position {
  std::uint64_t offset, address;

  Position operator+(std::uint64_t distance) const { return {offset + distance, address + distance}; }
};

// Something that leaves its address, or shrinks there.
struct Move {
  std::uint64_t old_size;
  Position to;
  std::optional<std::uint64_t> new_size;  // set for a payload
};

class LinkedRewriter {
 public:
  LinkedRewriter(const ElfFile& elf, const HostBinary& host, const LinkedPlan& plan, Rewrite& rewrite)
      : elf_(elf), host_(host), plan_(plan), rewrite_(rewrite), file_(rewrite.input()) {}

  Status run(const Payloads& payloads) && {
    HFB_CHECK(cut_out_freed());
    lay_out_segments();
    lay_out_moves();
    lay_out_sections();
    if (sections_.size() >= SHN_LORESERVE) return fail(Errc::unsupported, "it has too many sections");
    move_symbols();
    move_dynamic_tables();
    HFB_CHECK(move_pointers(payloads));
    return write_headers_and_annex();
  }

 private:
  Bytes bytes_in(const Span& span) const { return file_.subspan(span.begin, span.size()); }

  // Of something that stays.
  Position position_of(std::uint64_t offset) const {
    const SegmentHeader& segment = *segment_at(elf_, offset);
    return {rewrite_.moved(offset), segment.p_vaddr + (offset - segment.p_offset)};
  }
  Position position_of(const Payload& payload) const { return position_of(rewrite_.offset_of(payload.bytes.data())); }

  // The move that takes this address along, and the address that it starts from.
  const std::pair<const std::uint64_t, Move>* move_at(std::uint64_t address) const {
    const auto after = moves_.upper_bound(address);
    if (after == moves_.begin()) return nullptr;
    return address - std::prev(after)->first < std::prev(after)->second.old_size ? &*std::prev(after) : nullptr;
  }

  std::optional<Position> displaced_position(std::uint64_t address) const {
    const auto* move = move_at(address);
    return move && !move->second.new_size ? std::optional(move->second.to + (address - move->first)) : std::nullopt;
  }

  Status cut_out_freed() {
    for (const Span& span : plan_.freed) {
      const bool is_hole = std::ranges::binary_search(plan_.holes, span.begin, {}, &Span::begin);
      HFB_CHECK(rewrite_.replace(bytes_in(span), "", is_hole ? span.size() % plan_.granule : span.size()));
    }
    return {};
  }

  void lay_out_segments() {
    std::uint64_t end_of_memory = 0;
    for (const SegmentHeader& old : elf_.segments) {
      end_of_loaded_ = std::max(end_of_loaded_, old.p_filesz > 0 ? span_of(old).end : 0);
      for (SegmentHeader segment : old.p_type == PT_LOAD ? split_segment(old, plan_.holes) : std::vector{old}) {
        segment.p_offset = rewrite_.moved(segment.p_offset);
        segments_.push_back(segment);
        if (segment.p_type != PT_LOAD) continue;
        end_of_memory = std::max(end_of_memory, segment.p_vaddr + segment.p_memsz);
        annex_index_ = segments_.size();
      }
    }
    std::uint64_t alignment = kAnnexAlignment;
    for (const Area& area : plan_.areas) {
      for (const Payload* payload : area.annexed) alignment = std::max(alignment, payload->alignment);
    }
    annex_.offset = align_up(rewrite_.moved(end_of_loaded_), alignment);
    annex_.address = align_up(end_of_memory, plan_.granule) + annex_.offset % plan_.granule;
  }

  Position annex(std::uint64_t size, std::uint64_t alignment = kWord) {
    const std::uint64_t start = align_up(annex_size_, alignment);
    annex_size_ = start + size;
    return annex_ + start;
  }

  void lay_out_moves() {
    for (const Displaced& each : plan_.displaced) {
      const Position to = each.new_offset ? position_of(*each.new_offset) : annex(each.span.size());
      moves_[position_of(each.span.begin).address] = {each.span.size(), to};
    }
    for (const Area& area : plan_.areas) {
      for (const Payload* payload : area.pinned) {
        rewrite_.overwrite(payload->bytes.data(), payload->replacement);
        add_move(*payload, position_of(*payload));
      }
      for (const Payload* payload : area.annexed) {
        const Position to = annex(payload->replacement.size(), payload->alignment);
        annex_content_[to.offset] = payload->replacement;
        add_move(*payload, to);
      }
    }
    for (SegmentHeader& segment : segments_) {
      if (segment.p_type == PT_LOAD || segment.p_filesz == 0) continue;
      if (const auto to = displaced_position(segment.p_vaddr)) place(segment, *to);
    }
    if (annex_size_ == 0) return;
    const std::uint64_t size = annex_size_;
    segments_.insert(segments_.begin() + static_cast<std::ptrdiff_t>(annex_index_),
                     {PT_LOAD, PF_R, annex_.offset, annex_.address, annex_.address, size, size, plan_.granule});
  }

  void add_move(const Payload& payload, Position to) {
    moves_[position_of(payload).address] = {payload.bytes.size(), to, payload.replacement.size()};
  }
  const Move& move_of(const Payload& payload) const { return moves_.at(position_of(payload).address); }

  static void place(SegmentHeader& segment, Position at) {
    segment.p_offset = at.offset;
    segment.p_vaddr = segment.p_paddr = at.address;
  }
  static void place(SectionHeader& section, Position at) {
    section.sh_offset = at.offset;
    section.sh_addr = at.address;
  }

  void lay_out_sections() {
    for (const ElfSection& old : elf_.sections) {
      SectionHeader& section = sections_.emplace_back(old.header);
      if (!old.is_loaded()) continue;
      const auto to = old.bytes.empty() ? std::nullopt : displaced_position(section.sh_addr);
      place(section, to.value_or(Position{rewrite_.moved(section.sh_offset), section.sh_addr}));
    }
    for (const Area& area : plan_.areas) {
      if (area.section != 0) split_section(area);
    }
  }

  // Strip keeps only what a section describes, so each part gets one. The first has the old section's number.
  void split_section(const Area& area) {
    SectionHeader model = elf_.sections[area.section].header;
    model.sh_name += area.cuts.name_shift;
    model.sh_type = SHT_PROGBITS;
    const Span whole = span_of(model);
    std::vector<Span> gone = plan_.holes;
    for (const Span& span : plan_.freed) {
      if (area.cuts.is_dedicated && (span.holds(whole.begin) || span.holds(whole.end - 1))) gone.push_back(span);
    }
    std::ranges::sort(gone, {}, &Span::begin);

    std::vector<std::size_t>& parts = parts_[area.section];
    const auto add = [&](Position at, std::uint64_t size) {
      parts.push_back(parts.empty() ? area.section : sections_.size());
      SectionHeader& part = parts.size() == 1 ? (sections_[area.section] = model) : sections_.emplace_back(model);
      place(part, at);
      part.sh_size = size;
      part.sh_addralign = std::min(model.sh_addralign, at.address & -at.address);
    };
    for (const Span& span : subtract(whole, gone)) add(position_of(span.begin), span.size());
    if (area.annexed.empty()) return;
    model.sh_flags = SHF_ALLOC;
    model.sh_addralign = area.annexed.front()->alignment;
    const Position first = move_of(*area.annexed.front()).to;
    const Move& last = move_of(*area.annexed.back());
    add(first, last.to.offset + *last.new_size - first.offset);
  }

  ElfSymbol moved_symbol(ElfSymbol symbol) const {
    const bool is_address =
        symbol.st_shndx != SHN_UNDEF && symbol.st_shndx < SHN_LORESERVE && ELF64_ST_TYPE(symbol.st_info) != STT_TLS;
    if (!is_address) return symbol;
    const ElfSection* old = symbol.st_shndx < elf_.sections.size() ? &elf_.sections[symbol.st_shndx] : nullptr;
    // One that marks the end of its section has nothing to do with what comes next.
    if (old && (!old->is_loaded() || symbol.st_value - old->header.sh_addr >= old->header.sh_size)) return symbol;

    if (const auto to = displaced_position(symbol.st_value)) {
      symbol.st_value = to->address;
    } else if (const auto* move = move_at(symbol.st_value)) {
      symbol.st_value = move->second.to.address;
      if (symbol.st_size > 0) symbol.st_size = *move->second.new_size;
    }
    const auto parts = parts_.find(symbol.st_shndx);
    if (parts == parts_.end()) return symbol;
    const auto part = std::ranges::find_if(parts->second, [&](std::size_t index) {
      return symbol.st_value - sections_[index].sh_addr < sections_[index].sh_size;
    });
    if (part != parts->second.end() && ELF64_ST_TYPE(symbol.st_info) != STT_SECTION) {
      symbol.st_shndx = static_cast<Elf64_Section>(*part);
    } else {
      symbol.st_value = sections_[symbol.st_shndx].sh_addr;
      symbol.st_size = 0;
    }
    return symbol;
  }

  // Returns its new value.
  std::uint64_t move_symbol(const Located<ElfSymbol>& symbol) {
    const ElfSymbol moved = moved_symbol(symbol);
    if (!std::ranges::equal(bytes_of(moved), bytes_of(symbol.value()))) rewrite_.put(symbol.place, moved);
    return moved.st_value;
  }

  void move_symbols() {
    for (const ElfSection& section : elf_.sections) {
      if (section.header.sh_type != SHT_SYMTAB && section.header.sh_type != SHT_DYNSYM) continue;
      for (const Located<ElfSymbol>& symbol : rows_of<ElfSymbol>(section.bytes)) move_symbol(symbol);
    }
  }

  void move_dynamic_tables() {
    const auto dynamic = std::ranges::find(elf_.segments, Elf64_Word{PT_DYNAMIC}, &SegmentHeader::p_type);
    if (dynamic == elf_.segments.end() || dynamic->p_filesz == 0) return;
    for (const Located<Elf64_Dyn>& entry : rows_of<Elf64_Dyn>(bytes_in(span_of(*dynamic)))) {
      if (entry.d_tag == DT_NULL) break;
      tags_[entry.d_tag] = entry.d_un.d_val;
      const auto to = points_at_evictable_table(entry.d_tag) ? displaced_position(entry.d_un.d_ptr) : std::nullopt;
      if (to) rewrite_.put(entry.place + offsetof(Elf64_Dyn, d_un), to->address);
    }
  }

  // Where the word has a relocation, the loader ignores it, and a linker may have left it zero.
  void change_word(std::uint64_t address, std::uint64_t old, std::uint64_t value) {
    const Bytes field = host_.at(address).bytes;
    if (const auto word = read_at<std::uint64_t>(field, 0, "a word"); word && *word == old) {
      rewrite_.put(field.data(), value);
    }
  }

  Status move_pointers(const Payloads& payloads) {
    std::map<std::uint64_t, std::uint64_t> targets;  // by the address of the pointer
    for (const Payload& payload : payloads.list) {
      const Move& move = move_of(payload);
      for (const std::uint64_t word : payload.start_words) targets[word] = move.to.address;
      for (const std::uint64_t word : payload.end_words) targets[word] = move.to.address + *move.new_size;
      for (const std::uint64_t word : payload.size_words) change_word(word, move.old_size, *move.new_size);
    }
    for (const auto& [word, target] : targets) change_word(word, *host_.pointer_at(word), target);

    HFB_TRY(const Bytes table, slice(host_.at(tags_[DT_RELA]).bytes, 0, tags_[DT_RELASZ], "a relocation table"));
    const Bytes symbols = host_.at(tags_[DT_SYMTAB]).bytes;
    for (const Located<Elf64_Rela>& row : rows_of<Elf64_Rela>(table)) {
      const auto target = targets.find(row.r_offset);
      if (target == targets.end()) continue;
      std::uint64_t base = 0;
      if (const std::uint64_t index = ELF64_R_SYM(row.r_info); index != STN_UNDEF) {
        HFB_TRY(const Bytes symbol, slice(symbols, index * sizeof(ElfSymbol), sizeof(ElfSymbol), "a symbol"));
        base = move_symbol(rows_of<ElfSymbol>(symbol).front());
      }
      rewrite_.put(row.place + offsetof(Elf64_Rela, r_addend), target->second - base);
    }
    return {};
  }

  // The segment headers, and what they displace, which has had its own changes by now.
  void write_segment_table() {
    const std::uint64_t size = segments_.size() * sizeof(SegmentHeader);
    for (SegmentHeader& segment : segments_) {
      if (segment.p_type != PT_PHDR) continue;
      if (plan_.table_offset != elf_.header.e_phoff) place(segment, position_of(plan_.table_offset));
      segment.p_filesz = segment.p_memsz = size;
    }
    std::string head(as_text(std::as_bytes(std::span(segments_))));
    for (const Displaced& each : plan_.displaced) {
      const std::string content = rewrite_.edited(bytes_in(each.span));
      const std::uint64_t end = std::max(each.span.end, each.new_offset.value_or(0) + content.size());
      head.resize(std::max(head.size(), end - plan_.table_offset));
      if (each.new_offset) {
        head.replace(*each.new_offset - plan_.table_offset, content.size(), content);
      } else {
        const Position to = *displaced_position(position_of(each.span.begin).address);
        annex_content_[to.offset] = content;
      }
    }
    rewrite_.overwrite(file_.data() + plan_.table_offset, std::move(head));
  }

  Status write_headers_and_annex() {
    write_segment_table();
    ElfHeader header = elf_.header;
    header.e_phoff = rewrite_.moved(plan_.table_offset);
    header.e_phnum = static_cast<Elf64_Half>(segments_.size());

    HFB_CHECK(insert_annex());
    if (!sections_.empty()) {
      HFB_TRY(header.e_shoff, write_section_table());
      header.e_shnum = static_cast<Elf64_Half>(sections_.size());
    }
    rewrite_.put(file_.data(), header);
    return {};
  }

  Status insert_annex() {
    const Bytes place = file_.subspan(end_of_loaded_, 0);
    const std::uint64_t start = rewrite_.moved(end_of_loaded_);
    std::uint64_t end = start;
    for (auto& [offset, content] : annex_content_) {
      HFB_CHECK(rewrite_.replace(place, "", offset - end));
      end = offset + content.bytes().size();
      HFB_CHECK(rewrite_.replace(place, std::move(content)));
    }
    return rewrite_.replace(place, "", align_up(end - start, kAnnexAlignment) - (end - start));
  }

  // Returns its offset.
  Result<std::uint64_t> write_section_table() {
    // It can grow in place unless something follows it.
    const Bytes old = file_.subspan(elf_.header.e_shoff, elf_.sections.size() * sizeof(SectionHeader));
    const bool is_last = end_of(old) == end_of(file_) && elf_.header.e_shoff >= end_of_loaded_;
    for (std::size_t index = 1; index < elf_.sections.size(); ++index) {
      if (!elf_.sections[index].is_loaded()) sections_[index].sh_offset = rewrite_.moved(sections_[index].sh_offset);
    }
    const Bytes replaced = is_last ? old : file_.last(0);
    const std::uint64_t start = rewrite_.moved(rewrite_.offset_of(replaced.data()));
    const std::uint64_t offset = align_up(start, alignof(SectionHeader));
    HFB_CHECK(rewrite_.replace(
        replaced, concat(std::string(offset - start, '\0'), as_text(std::as_bytes(std::span(sections_))))));
    return offset;
  }

  const ElfFile& elf_;
  const HostBinary& host_;
  const LinkedPlan& plan_;
  Rewrite& rewrite_;
  Bytes file_;

  std::vector<SegmentHeader> segments_;
  std::vector<SectionHeader> sections_;
  std::map<std::size_t, std::vector<std::size_t>> parts_;  // of each section that held payloads
  std::map<std::uint64_t, Move> moves_;                    // by their old addresses
  std::map<Elf64_Sxword, std::uint64_t> tags_;

  std::uint64_t end_of_loaded_ = 0;  // in the input; the annex is inserted there
  std::size_t annex_index_ = 0;      // among the segments
  Position annex_{};
  std::uint64_t annex_size_ = 0;
  std::map<std::uint64_t, Content> annex_content_;  // by offset in the output
};

}  // namespace

Status rewrite_linked_elf(const ElfFile& elf, const HostBinary& host, const Payloads& payloads, Rewrite& rewrite) {
  HFB_TRY(const LinkedPlan plan, plan_linked_elf(rewrite.input(), elf, host, payloads));
  return LinkedRewriter(elf, host, plan, rewrite).run(payloads);
}

}  // namespace hfb::tool
