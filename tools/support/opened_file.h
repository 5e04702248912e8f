// A file, mapped, with what it holds.
#pragma once

#include "runtime/inspect/inventory.h"
#include "tools/support/files.h"

namespace hfb::tool {

struct OpenedFile {
  Path path;
  Inventory inventory;

  // An error names the file.
  static Result<OpenedFile> open(const Path& path);

  // "fat binary 3", and its archive member if it has one.
  std::string name_of(const FatBinary& binary) const;

  // "libm.so.6: no device code (ELF shared library)".
  std::string absence() const;

  // An error for each fat binary that cannot be read. The second prints them, and returns whether there was none.
  std::vector<std::string> problems() const;
  bool report_problems() const;

  // The same for one of its images. Returns false.
  bool report_damage(const FatBinary& binary, const Error& error) const;
};

}  // namespace hfb::tool
