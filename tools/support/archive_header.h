// The header in front of each member of a static archive, for the two jobs that libelf does not do: reading a thin
// archive, and changing a member's size.
#pragma once

#include <array>

#include "tools/support/files.h"

namespace hfb::tool {

// All of it is text, padded with spaces. The member follows, padded to an even size.
struct ArchiveHeader {
  std::array<char, 16> name;
  std::array<char, 32> date_owner_and_mode;
  std::array<char, 10> size;
  std::array<char, 2> end;
};

// One of the members that an archive keeps for itself: "/" and "/SYM64/" for its symbols, "//" for long names.
struct ArchiveTable {
  std::string_view name;
  Bytes bytes;
};

// They come before any other member. The result borrows the archive's bytes.
Result<std::vector<ArchiveTable>> read_archive_tables(Bytes archive);

// The files that a thin archive stands for, relative to its folder.
Result<std::vector<Path>> read_thin_archive(Bytes archive);

}  // namespace hfb::tool
