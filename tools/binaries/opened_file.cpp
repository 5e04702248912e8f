#include "tools/binaries/opened_file.h"

#include <iostream>

#include "runtime/store/follow_references.h"

namespace hfb::tool {

Result<OpenedFile> OpenedFile::open(const Path& path) {
  HFB_TRY(auto mapping, MappedFile::open(path));
  Result<Inventory> inventory = take_inventory(mapping->bytes());
  if (!inventory) return fail(inventory.error().code, shown(path), ": ", inventory.error().message);
  follow_references(inventory->fat_binaries, home_of_file(path));
  return OpenedFile{path, std::move(mapping), *std::move(inventory)};
}

std::string OpenedFile::name_of(const FatBinary& binary) const {
  return concat("fat binary ", &binary - inventory.fat_binaries.data(),
                binary.label.empty() ? "" : concat(" (", printable(binary.label), ')'));
}

std::string OpenedFile::absence() const {
  return concat(shown(path), ": no device code (", inventory.description, ')');
}

bool OpenedFile::report_problems() const {
  bool is_sound = true;
  for (const FatBinary& binary : inventory.fat_binaries) {
    if (!binary.problem) continue;
    print_error(concat(shown(path), ": ", name_of(binary), ", at offset ", inventory.offset_of(binary.bytes),
                       binary.problem->code == Errc::damaged ? ", is damaged: " : ": ", binary.problem->message));
    is_sound = false;
  }
  return is_sound;
}

void print_error(std::string_view message) { std::cerr << "hip-fatbin: " << message << '\n'; }

}  // namespace hfb::tool
