// A file, mapped, with what it holds.
#pragma once

#include "runtime/base/os/mapped_file.h"
#include "runtime/inspect/inventory.h"
#include "tools/support/files.h"

namespace hfb::tool {

struct OpenedFile {
  Path path;
  std::shared_ptr<const MappedFile> mapping;
  Inventory inventory;

  // An error names the file.
  static Result<OpenedFile> open(const Path& path);

  // "fat binary 3", and its archive member if it has one.
  std::string name_of(const FatBinary& binary) const;

  // "libm.so.6: no device code (ELF shared library)".
  std::string absence() const;

  // A listing goes by the first pack whose index has an image. If the copy there is damaged, this looks further, as the
  // runtime does. Returns whether it pointed `image`, a copy of one of this file's, at a sound one.
  bool find_sound_copy(DeviceImage& image) const;

  // Prints an error for each fat binary that cannot be read, and returns whether there was none.
  bool report_problems() const;
};

}  // namespace hfb::tool
