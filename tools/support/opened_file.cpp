#include "tools/support/opened_file.h"

#include "runtime/format/image_reader.h"
#include "runtime/store/follow_references.h"
#include "tools/support/terminal.h"

namespace hfb::tool {

Result<OpenedFile> OpenedFile::open(const Path& path) {
  HFB_TRY(auto mapping, MappedFile::open(path));
  Result<Inventory> inventory = take_inventory(mapping->bytes());
  if (!inventory) return about(shown(path), inventory.error());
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

bool OpenedFile::find_sound_copy(DeviceImage& image) const {
  if (!image.outlined || !image.side_file || ImageReader().read(image)) return false;
  const Result<ImageBytes> code = fetch_outlined(*image.outlined, home_of_file(path));
  if (!code) return false;
  image.stored = code->bytes;
  image.compression = Compression::none;
  image.side_file->owner = code->owner;
  return true;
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

}  // namespace hfb::tool
