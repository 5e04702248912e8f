#include "tools/outline/header_room.h"

#include <algorithm>

namespace hfb::tool {
namespace {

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
std::vector<Obstacle> obstacles_of(const ElfTables& elf) {
  constexpr std::uint64_t kWidest = 8;
  std::vector<Obstacle> obstacles;
  for (const Elf64_Phdr& segment : elf.segments) {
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

}  // namespace

std::optional<std::vector<Displaced>> make_header_room(const ElfTables& elf, std::size_t count) {
  std::vector<Displaced> displaced;
  if (count <= elf.segments.size()) return displaced;
  if (elf.sections.empty()) return std::nullopt;
  Span used{elf.header.e_phoff, elf.header.e_phoff + count * sizeof(Elf64_Phdr)};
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
  const auto loads_it = [&](const Elf64_Phdr& each) { return each.p_type == PT_LOAD && span_of(each).covers(used); };
  return std::ranges::any_of(elf.segments, loads_it) ? std::optional(displaced) : std::nullopt;
}

bool points_at_evictable_table(Elf64_Sxword tag) {
  constexpr Elf64_Sxword kTags[] = {DT_HASH, DT_GNU_HASH, DT_SYMTAB, DT_STRTAB, DT_VERSYM, DT_VERNEED, DT_VERDEF};
  return std::ranges::count(kTags, tag) > 0;
}

}  // namespace hfb::tool
