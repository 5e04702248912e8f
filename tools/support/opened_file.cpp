#include "tools/support/opened_file.h"

#include "tools/support/terminal.h"

namespace hfb::tool {

Result<OpenedFile> OpenedFile::open(const Path& path) {
  HFB_TRY(Inventory inventory, open_inventory(path));
  return OpenedFile{path, std::move(inventory)};
}

std::string OpenedFile::name_of(const FatBinary& binary) const {
  return concat("fat binary ", &binary - inventory.fat_binaries.data(),
                binary.label.empty() ? "" : concat(" (", printable(binary.label), ')'));
}

std::string OpenedFile::absence() const {
  return concat(shown(path), ": no device code (", inventory.description, ')');
}

std::vector<std::string> OpenedFile::problems() const {
  std::vector<std::string> messages;
  for (const FatBinary& binary : inventory.fat_binaries) {
    if (!binary.problem) continue;
    messages.push_back(concat(shown(path), ": ", name_of(binary), ", at offset ", inventory.offset_of(binary.bytes),
                              binary.problem->code == Errc::damaged ? ", is damaged: " : ": ",
                              binary.problem->message));
  }
  return messages;
}

bool OpenedFile::report_problems() const {
  const std::vector<std::string> messages = problems();
  for (const std::string& message : messages) print_error(message);
  return messages.empty();
}

bool OpenedFile::report_damage(const FatBinary& binary, const Error& error) const {
  print_error(concat(shown(path), ": ", name_of(binary), " has a damaged image: ", error.message));
  return false;
}

}  // namespace hfb::tool
