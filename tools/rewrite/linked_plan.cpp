#include "tools/rewrite/linked_plan.h"

#include <algorithm>
#include <set>

#include "tools/rewrite/rewrite.h"

namespace hfb::tool {
namespace {

// Older kernels refuse a program whose segment headers take more than a page.
constexpr std::size_t kMaxSegments = kImageAlignment / sizeof(SegmentHeader);

enum class Mobility { slides, evictable, fixed };

struct Obstacle {
  Span span;
  std::uint64_t alignment;
  Mobility mobility;
};

bool is_evictable(const ElfSection& section) {
  constexpr Elf64_Word kTypes[] = {SHT_HASH,       SHT_GNU_HASH,    SHT_DYNSYM,    SHT_STRTAB,
                                   SHT_GNU_versym, SHT_GNU_verneed, SHT_GNU_verdef};
  return std::ranges::count(kTypes, section.header.sh_type) > 0;
}

// The sections of one PT_NOTE have to stay together.
std::vector<Obstacle> obstacles_of(const ElfFile& elf) {
  constexpr std::uint64_t kWidest = 8;
  std::vector<Obstacle> obstacles;
  for (const SegmentHeader& segment : elf.segments) {
    if ((segment.p_type != PT_INTERP && segment.p_type != PT_NOTE) || segment.p_filesz == 0) continue;
    obstacles.push_back({span_of(segment), std::clamp<std::uint64_t>(segment.p_align, 1, kWidest), Mobility::slides});
  }
  const std::vector<Obstacle> sliding = obstacles;
  for (const ElfSection& section : elf.sections) {
    const Span span = span_of(section.header);
    if (section.bytes.empty() || std::ranges::any_of(sliding, [&](auto& each) { return each.span.covers(span); })) {
      continue;
    }
    obstacles.push_back(
        {span, kWidest, section.is_loaded() && is_evictable(section) ? Mobility::evictable : Mobility::fixed});
  }
  std::ranges::sort(obstacles, {}, [](const Obstacle& each) { return each.span.begin; });
  return obstacles;
}

// In the order of the file. Absent if something that cannot move is in the way of `count` headers.
std::optional<std::vector<Displaced>> make_header_room(const ElfFile& elf, std::size_t count) {
  std::vector<Displaced> displaced;
  if (count <= elf.segments.size()) return displaced;
  if (elf.sections.empty()) return std::nullopt;
  Span used{elf.header.e_phoff, elf.header.e_phoff + count * sizeof(SegmentHeader)};
  std::uint64_t reach = 0;
  for (const Obstacle& obstacle : obstacles_of(elf)) {
    if (!used.overlaps(obstacle.span)) continue;
    if (obstacle.mobility == Mobility::fixed || obstacle.span.begin < used.begin) return std::nullopt;
    displaced.push_back({obstacle.span});
    reach = std::max(reach, obstacle.span.end);
    if (obstacle.mobility != Mobility::slides) continue;
    displaced.back().new_offset = align_up(used.end, obstacle.alignment);
    used.end = *displaced.back().new_offset + obstacle.span.size();
  }
  used.end = std::max(used.end, reach);
  const auto loads_it = [&](const SegmentHeader& each) { return each.p_type == PT_LOAD && span_of(each).covers(used); };
  return std::ranges::any_of(elf.segments, loads_it) ? std::optional(displaced) : std::nullopt;
}

class Planner {
 public:
  Planner(Bytes file, const ElfFile& elf, const HostBinary& host, const Payloads& payloads)
      : file_(file), elf_(elf), host_(host), payloads_(payloads) {}

  Result<LinkedPlan> run() && {
    plan_.granule = kImageAlignment;
    for (const SegmentHeader& segment : elf_.segments) {
      if (segment.p_type == PT_LOAD) plan_.granule = std::max(plan_.granule, segment.p_align);
    }
    HFB_CHECK(find_other_pointers());
    HFB_CHECK(find_areas());
    join_freed();
    plan_.table_offset = elf_.header.e_phoff;
    HFB_CHECK(choose_holes());
    return std::move(plan_);
  }

 private:
  Span span_in_file(Bytes bytes) const {
    const std::uint64_t begin = offset_in(file_, bytes);
    return {begin, begin + bytes.size()};
  }

  const Payload* payload_around(const std::byte* place) const {
    const auto payload =
        std::ranges::upper_bound(payloads_.list, place, {}, [](const Payload& each) { return end_of(each.bytes); });
    return payload != payloads_.list.end() && contains(payload->bytes, place) ? &*payload : nullptr;
  }

  Status find_other_pointers() {
    std::set<std::uint64_t> known;
    for (const Payload& payload : payloads_.list) {
      known.insert(payload.start_words.begin(), payload.start_words.end());
      known.insert(payload.end_words.begin(), payload.end_words.end());
    }
    for (const HostPointer& pointer : host_.pointers) {
      if (payload_around(host_.at(pointer.place).bytes.data())) {
        return fail(Errc::unsupported, "the loader has to change the device code at ", hex(pointer.place));
      }
      const std::byte* target = host_.at(pointer.target).bytes.data();
      const Payload* payload = payload_around(target);
      if (!payload || known.contains(pointer.place)) continue;
      if (target != payload->bytes.data()) {
        return fail(Errc::unsupported, "the pointer at ", hex(pointer.place), " leads into the middle of device code");
      }
      known_elsewhere_.insert(payload);
    }
    return {};
  }

  Status find_areas() {
    for (std::size_t index = 0; index < elf_.sections.size(); ++index) {
      const ElfSection& section = elf_.sections[index];
      if (section.is_loaded() && !section.bytes.empty()) HFB_CHECK(add_area(index, section.name, section.bytes));
    }
    if (elf_.sections.empty()) {
      for (const HostSegment& segment : host_.segments) HFB_CHECK(add_area(0, "", segment.range.bytes));
    }
    std::size_t count = 0;
    for (const Area& area : plan_.areas) count += area.pinned.size() + area.annexed.size();
    return check_all_cut(count, payloads_);
  }

  Status add_area(std::size_t section, std::string_view name, Bytes bytes) {
    Area area{section};
    HFB_TRY(area.cuts, cut_section(name, bytes, payloads_));
    const SegmentHeader* segment = segment_at(elf_, span_in_file(bytes).begin);
    if (area.cuts.cuts.empty() || !segment || !span_of(*segment).covers(span_in_file(bytes))) return {};

    // Code may name a bundle that was embedded by hand. Pinning the only one in a section costs nothing.
    const bool prefers_pins =
        section != 0 && (!area.cuts.is_dedicated || std::ranges::count_if(area.cuts.cuts, &Cut::payload) == 1);
    for (const auto& [cut, payload] : area.cuts.cuts) {
      Span freed = span_in_file(cut);
      if (payload) {
        const bool needs_pin = payload->start_words.empty() || known_elsewhere_.contains(payload);
        const bool has_room = payload->replacement.size() <= cut.size();
        if (needs_pin && !has_room) {
          return fail(Errc::unsupported, "the device code at offset ", freed.begin,
                      " cannot move, and is smaller than its replacement; give the object that it came from instead");
        }
        const bool is_pinned = has_room && (needs_pin || prefers_pins);
        (is_pinned ? area.pinned : area.annexed).push_back(payload);
        if (is_pinned) freed.begin += payload->replacement.size();
      }
      if (freed.size() > 0) plan_.freed.push_back(freed);
    }
    plan_.areas.push_back(std::move(area));
    return {};
  }

  // Where the next thing starts, if only the linker's padding follows the span.
  std::uint64_t end_with_padding(const Span& span, const Span* next) const {
    std::uint64_t end = span_of(*segment_at(elf_, span.begin)).end;
    if (elf_.sections.empty()) {
      // Zeros count only as far as the next payload's alignment explains them.
      const bool is_padded =
          next && next->begin < end && next->begin - span.end <= std::min(kImageAlignment, next->begin & -next->begin);
      end = is_padded ? next->begin : span.end;
    }
    for (const ElfSection& section : elf_.sections) {
      const Span other = span_of(section.header);
      if (other.size() > 0 && other.end > span.end) end = std::min(end, std::max(other.begin, span.end));
    }
    return is_all_zeros(file_.subspan(span.end, end - span.end)) ? end : span.end;
  }

  void join_freed() {
    std::vector<Span> spans = std::exchange(plan_.freed, {});
    std::ranges::sort(spans, {}, &Span::begin);
    for (std::size_t index = 0; index < spans.size(); ++index) {
      Span span = spans[index];
      span.end = end_with_padding(span, index + 1 < spans.size() ? &spans[index + 1] : nullptr);
      if (!plan_.freed.empty() && plan_.freed.back().end == span.begin &&
          segment_at(elf_, plan_.freed.back().begin) == segment_at(elf_, span.begin)) {
        plan_.freed.back().end = span.end;
      } else {
        plan_.freed.push_back(span);
      }
    }
  }

  // Nothing will strip a file that has no sections, so its headers can move to where device code was. Old kernels find
  // them only if that lies as far from the ELF header in memory as in the file.
  bool move_table_to_freed_space() {
    const SegmentHeader* first = segment_at(elf_, 0);
    const std::uint64_t size = std::min(kMaxSegments, elf_.segments.size() + plan_.freed.size() + 1) * sizeof(*first);
    for (Span& span : plan_.freed) {
      const SegmentHeader* segment = segment_at(elf_, span.begin);
      const std::uint64_t offset = align_up(span.begin, alignof(SegmentHeader));
      if (offset + size >= span.end) continue;
      if (!first || segment->p_vaddr - segment->p_offset != first->p_vaddr) return false;
      plan_.table_offset = offset;
      span.begin = offset + size;
      return true;
    }
    return false;
  }

  // The loader protects the whole of a RELRO segment, for one, and would fail on a hole in it.
  bool may_be_unmapped(const Span& span) const {
    return std::ranges::none_of(elf_.segments, [&](const SegmentHeader& other) {
      return other.p_type != PT_LOAD && span_of(other).overlaps(span);
    });
  }

  Status choose_holes() {
    const bool has_room = elf_.sections.empty() && move_table_to_freed_space();
    std::size_t count = elf_.segments.size() + 1;  // with the annex
    std::vector<Span> costly;                      // each takes one more header
    for (const Span& span : plan_.freed) {
      if (!may_be_unmapped(span)) continue;
      const std::size_t parts = split_segment(*segment_at(elf_, span.begin), {&span, 1}).size();
      if (parts < 2) plan_.holes.push_back(span);
      if (parts == 0) --count;
      if (parts == 2 && span.size() >= plan_.granule) costly.push_back(span);
    }
    std::ranges::stable_sort(costly, std::greater(), &Span::size);
    costly.resize(std::min(costly.size(), kMaxSegments - std::min(count, kMaxSegments)));

    const bool annexes = std::ranges::any_of(plan_.areas, [](const Area& area) { return !area.annexed.empty(); });
    if (costly.empty() && !annexes) --count;
    const std::size_t fewest = std::min<std::size_t>(costly.size(), 1);
    for (; !has_room; costly.pop_back()) {
      if (auto displaced = make_header_room(elf_, count + costly.size())) {
        plan_.displaced = *std::move(displaced);
        break;
      }
      if (costly.size() == fewest) {
        return fail(Errc::unsupported,
                    "it has no room for more segment headers; give its objects instead, before the link");
      }
    }
    plan_.holes.insert(plan_.holes.end(), costly.begin(), costly.end());
    std::ranges::sort(plan_.holes, {}, &Span::begin);
    return {};
  }

  Bytes file_;
  const ElfFile& elf_;
  const HostBinary& host_;
  const Payloads& payloads_;
  std::set<const Payload*> known_elsewhere_;
  LinkedPlan plan_;
};

}  // namespace

Result<LinkedPlan> plan_linked_elf(Bytes file, const ElfFile& elf, const HostBinary& host, const Payloads& payloads) {
  HFB_CHECK(elf.check_segments());
  return Planner(file, elf, host, payloads).run();
}

const SegmentHeader* segment_at(const ElfFile& elf, std::uint64_t offset) {
  const auto found = std::ranges::find_if(
      elf.segments, [&](const SegmentHeader& each) { return each.p_type == PT_LOAD && span_of(each).holds(offset); });
  return found == elf.segments.end() ? nullptr : &*found;
}

std::vector<SegmentHeader> split_segment(const SegmentHeader& segment, std::span<const Span> holes) {
  const Span whole = span_of(segment);
  std::vector<Span> spans = subtract(whole, holes);
  const std::uint64_t zero_filled = segment.p_memsz - segment.p_filesz;
  if (zero_filled > 0 && (spans.empty() || spans.back().end < whole.end)) spans.push_back({whole.end, whole.end});
  std::vector<SegmentHeader> parts;
  for (const Span& span : spans) {
    SegmentHeader& part = parts.emplace_back(segment);
    part.p_offset = span.begin;
    part.p_vaddr += span.begin - whole.begin;
    part.p_paddr += span.begin - whole.begin;
    part.p_filesz = span.size();
    part.p_memsz = span.size() + (span.end == whole.end ? zero_filled : 0);
  }
  return parts;
}

bool points_at_evictable_table(Elf64_Sxword tag) {
  constexpr Elf64_Sxword kTags[] = {DT_HASH, DT_GNU_HASH, DT_SYMTAB, DT_STRTAB, DT_VERSYM, DT_VERNEED, DT_VERDEF};
  return std::ranges::count(kTags, tag) > 0;
}

}  // namespace hfb::tool
