// --strip-debug: an AMD code object without its DWARF.
#pragma once

#include <optional>

#include "runtime/format/host/elf_file.h"

namespace hfb::tool {

bool is_debug_section(const ElfSection& section);

// All that is loaded stays as it is, and so do the symbols. Absent for an image that has nothing to lose, or that is no
// linked code object.
Result<std::optional<std::vector<std::byte>>> strip_debug(Bytes image);

}  // namespace hfb::tool
