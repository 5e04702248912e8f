// Static archives, through libelf.
#pragma once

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

}  // namespace hfb
