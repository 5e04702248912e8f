// Room for more segment headers in a linked ELF file.
//
// GNU strip breaks a file unless that table follows the ELF header, so it has to grow where it is. Behind it, linkers
// put the interpreter's name, the notes and the dynamic linker's tables, which only headers and dynamic tags point at.
// The first two slide along, because core dumps and profilers look for the build ID in the first page. A table that is
// in the way is evicted.
#pragma once

#include <optional>

#include "tools/outline/elf_tables.h"
#include "tools/outline/span.h"

namespace hfb::tool {

struct Displaced {
  Span span;
  std::optional<std::uint64_t> new_offset;  // absent if it is evicted
};

// In the order of the file. Absent if something that cannot move is in the way of `count` headers.
std::optional<std::vector<Displaced>> make_header_room(const ElfTables& elf, std::size_t count);

// Whether a dynamic tag holds the address of a table that may be evicted.
bool points_at_evictable_table(Elf64_Sxword tag);

}  // namespace hfb::tool
