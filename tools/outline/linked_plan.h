// What outlining does to a linked ELF file, decided before anything is changed.
//
// Host code reaches its data by distances that no relocation records, so everything keeps its address. The bytes of
// device code are cut from the file by splitting their segment around a hole. The references are gathered in an annex,
// a new read-only segment behind all others, and the pointers to them are rewritten. A reference is pinned at its
// payload's address instead wherever something else may know that address.
#pragma once

#include "tools/outline/header_room.h"
#include "tools/outline/payloads.h"

namespace hfb::tool {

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

Result<LinkedPlan> plan_linked_elf(Bytes file, const ElfTables& elf, const HostBinary& host, const Payloads& payloads);

// The loaded segment that holds the offset. There is one for every payload, and for all that is displaced.
const Elf64_Phdr* segment_at(const ElfTables& elf, std::uint64_t offset);

// A loaded segment's parts around the holes.
std::vector<Elf64_Phdr> split_segment(const Elf64_Phdr& segment, std::span<const Span> holes);

}  // namespace hfb::tool
