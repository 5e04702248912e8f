// All the device code in a file of any kind.
#pragma once

#include "runtime/base/os/mapped_file.h"
#include "runtime/format/fat_binary.h"

namespace hfb {

struct Inventory {
  Bytes file;
  std::string_view description;  // such as "ELF shared library"
  std::vector<FatBinary> fat_binaries;
  Linkage linkage;                            // of an archive, the imports of all its members
  std::shared_ptr<const MappedFile> mapping;  // null if the file's bytes are borrowed

  std::uint64_t offset_of(Bytes part) const { return offset_in(file, part); }

  // In this file, or in the pack or archive that holds it.
  std::uint64_t offset_of(const Image& image) const {
    return image.side_file ? image.side_file->offset : offset_of(image.stored);
  }
};

// Reads headers and tables only. A file of an unknown kind has no device code. It fails if the file's own structure is
// broken; a damaged fat binary is listed with its problem, and hides no other.
Result<Inventory> take_inventory(Bytes file);

// The same with its references followed, which is how the command and the C API open a file. An error names the file.
Result<Inventory> open_inventory(const std::filesystem::path& path);
Result<Inventory> open_inventory(Bytes memory, std::string_view name);

}  // namespace hfb
