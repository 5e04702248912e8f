// A loaded code object starts on a page with its ELF header, and its dynamic symbols are loaded with it.
#include "tests/rigs/amd_gpu/kernel_name.h"

#include <elf.h>

#include <array>

namespace hfb::sim {
namespace {

// Zero outside the window, which ends every search below.
template <class T>
T read(const Window& window, Address address) {
  return window.holds(address, sizeof(T)) ? read_as<T>(window.at(address)) : T{};
}

std::array<Address, DT_NUM> dynamic_tables(const Window& window, Address image) {
  std::array<Address, DT_NUM> tables{};
  const auto header = read<Elf64_Ehdr>(window, image);
  for (u64 i = 0; i < header.e_phnum; ++i) {
    const auto segment = read<Elf64_Phdr>(window, image + header.e_phoff + i * sizeof(Elf64_Phdr));
    if (segment.p_type != PT_DYNAMIC) continue;
    for (Address at = image + segment.p_vaddr;; at += sizeof(Elf64_Dyn)) {
      const auto entry = read<Elf64_Dyn>(window, at);
      if (entry.d_tag <= DT_NULL) break;
      if (entry.d_tag < DT_NUM) tables[static_cast<u64>(entry.d_tag)] = image + entry.d_un.d_ptr;
    }
  }
  return tables;
}

}  // namespace

std::string kernel_name(Address descriptor, GpuView& memory) {
  const Window* window = memory.window(descriptor, 1);
  if (!window) return "?";
  Address image = descriptor - descriptor % kPageSize;
  while (image > window->address && std::memcmp(window->at(image), ELFMAG, SELFMAG) != 0) image -= kPageSize;

  const auto tables = dynamic_tables(*window, image);
  const auto symbol_count = read<u32>(*window, tables[DT_HASH] + sizeof(u32));
  for (u64 i = 0; i < symbol_count; ++i) {
    const auto symbol = read<Elf64_Sym>(*window, tables[DT_SYMTAB] + i * sizeof(Elf64_Sym));
    if (image + symbol.st_value != descriptor) continue;
    std::string name;
    while (const char letter = read<char>(*window, tables[DT_STRTAB] + symbol.st_name + name.size())) name += letter;
    if (name.ends_with(".kd")) return name.substr(0, name.size() - 3);
  }
  return "?";
}

}  // namespace hfb::sim
