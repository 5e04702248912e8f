#include "tools/binaries/opened_file.h"

#include <algorithm>

#include "runtime/format/image_reader.h"
#include "runtime/store/follow_references.h"
#include "tools/binaries/relocatable_object.h"
#include "tools/support/terminal.h"

namespace hfb::tool {
namespace {

// A joined object has a section for each target that any of its parts had, and so seems to have code for them all.
void refuse_joined_objects(Inventory& inventory) {
  if (std::ranges::count(inventory.fat_binaries, Packaging::rdc_sections, &FatBinary::packaging) == 0) return;
  const Result<std::vector<RelocatableObject>> objects = read_relocatable_objects(inventory.file, "");
  if (!objects) return;  // the inventory names the damaged member
  for (const RelocatableObject& object : *objects) {
    if (object.sources < 2 || object.needs.empty()) continue;
    for (FatBinary& binary : inventory.fat_binaries) {
      if (binary.packaging != Packaging::rdc_sections || !contains(object.bytes, binary.bytes.data())) continue;
      binary.problem = object.joined_error();
    }
  }
}

}  // namespace

Result<OpenedFile> OpenedFile::open(const Path& path) {
  HFB_TRY(auto mapping, MappedFile::open(path));
  Result<Inventory> inventory = take_inventory(mapping->bytes());
  if (!inventory) return about(shown(path), inventory.error());
  refuse_joined_objects(*inventory);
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
