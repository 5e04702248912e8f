// Static archives. libelf finds the members, but cannot read a thin archive or say where a table or a header lies.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "runtime/base/bytes.h"

namespace hfb {

inline constexpr std::string_view kArchiveMagic = "!<arch>\n";
inline constexpr std::string_view kThinArchiveMagic = "!<thin>\n";

// It borrows the archive's bytes.
struct ArchiveMember {
  std::string name;
  Bytes bytes;
};

// Without the symbol index and the table of long names.
Result<std::vector<ArchiveMember>> read_archive(Bytes archive);

// In front of each member, which is padded to an even size. All of it is text, padded with spaces.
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
Result<std::vector<std::string_view>> read_thin_archive(Bytes archive);

}  // namespace hfb
