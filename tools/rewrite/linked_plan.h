// What replacing its payloads does to a linked ELF file, decided before anything is changed.
//
// Host code reaches its data by distances that no relocation records, so everything keeps its address. The bytes of
// device code are cut from the file by splitting their segment around a hole. The replacements are gathered in an
// annex, a new read-only segment behind all others, and the pointers to them are rewritten. One is pinned at its
// payload's address instead wherever something else may know that address.
#pragma once

#include <elf.h>

#include "runtime/format/host/elf_file.h"
#include "tools/rewrite/payloads.h"

namespace hfb::tool {

// A stretch of a file, by its offsets.
struct Span {
  std::uint64_t begin, end;

  std::uint64_t size() const { return end - begin; }
  bool holds(std::uint64_t offset) const { return begin <= offset && offset < end; }
  bool covers(const Span& other) const { return begin <= other.begin && other.end <= end; }
  bool overlaps(const Span& other) const { return begin < other.end && other.begin < end; }
};

inline Span span_of(const SegmentHeader& segment) { return {segment.p_offset, segment.p_offset + segment.p_filesz}; }
inline Span span_of(const SectionHeader& section) {
  return {section.sh_offset, section.sh_offset + section.size_in_file()};
}

// What is left of `whole` without the others, which are in order of their starts.
inline std::vector<Span> subtract(Span whole, std::span<const Span> others) {
  std::vector<Span> left;
  for (const Span& other : others) {
    if (!whole.overlaps(other)) continue;
    if (whole.begin < other.begin) left.push_back({whole.begin, other.begin});
    whole.begin = std::min(other.end, whole.end);
  }
  if (whole.size() > 0) left.push_back(whole);
  return left;
}

// What has to give way to more segment headers.
//
// GNU strip breaks a file unless their table follows the ELF header, so it has to grow where it is. Behind it, linkers
// put the interpreter's name, the notes and the dynamic linker's tables, which only headers and dynamic tags point at.
// The first two slide along, because core dumps and profilers look for the build ID in the first page. A table that is
// in the way is evicted.
struct Displaced {
  Span span;
  std::optional<std::uint64_t> new_offset;  // absent if it is evicted
};

// Whether a dynamic tag holds the address of a table that may be evicted.
bool points_at_evictable_table(Elf64_Sxword tag);

// A section that holds payloads or, in a file without sections, such a segment.
struct Area {
  std::size_t section;  // 0 for a segment
  SectionCuts cuts;
  std::vector<const Payload*> pinned, annexed;
};

// Spans are in the order of the file. It borrows the payloads.
struct LinkedPlan {
  std::vector<Area> areas;
  std::vector<Span> freed;  // each becomes a hole or zeros
  std::vector<Span> holes;
  std::uint64_t granule = 0;  // the file shrinks by multiples of it, so that every segment can still be mapped

  std::uint64_t table_offset = 0;  // where the segment headers go, as an offset in the input
  std::vector<Displaced> displaced;
};

Result<LinkedPlan> plan_linked_elf(Bytes file, const ElfFile& elf, const HostBinary& host, const Payloads& payloads);

// The loaded segment that holds the offset. There is one for every payload, and for all that is displaced.
const SegmentHeader* segment_at(const ElfFile& elf, std::uint64_t offset);

// A loaded segment's parts around the holes.
std::vector<SegmentHeader> split_segment(const SegmentHeader& segment, std::span<const Span> holes);

}  // namespace hfb::tool
