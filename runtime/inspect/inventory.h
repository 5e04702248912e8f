// All the device code in a file of any kind.
#pragma once

#include "runtime/format/fat_binary.h"

namespace hfb {

// It borrows the file's bytes.
struct Inventory {
  Bytes file;
  std::string_view description;  // such as "ELF shared library"
  std::vector<FatBinary> fat_binaries;
  Linkage linkage;  // of an archive, the imports of all its members

  std::uint64_t offset_of(Bytes part) const { return static_cast<std::uint64_t>(part.data() - file.data()); }

  // In this file, or in the pack or archive that holds it.
  std::uint64_t offset_of(const DeviceImage& image) const {
    return image.side_file ? image.side_file->offset : offset_of(image.stored);
  }
};

// Reads headers and tables only. A file of an unknown kind has no device code. It fails if the file's own structure is
// broken; a damaged fat binary is listed with its problem, and hides no other.
Result<Inventory> take_inventory(Bytes file);

}  // namespace hfb
