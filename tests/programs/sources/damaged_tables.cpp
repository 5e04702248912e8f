// damaged_tables FILE: loads a code object once for each byte of its ELF tables, with that byte changed.
#include <elf.h>

#include <fstream>
#include <span>
#include <vector>

#include "check.h"

int main(int argc, char** argv) {
  CHECK(argc == 2);
  std::ifstream file(argv[1], std::ios::binary);
  const std::vector<char> object(std::istreambuf_iterator<char>(file), {});
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(object.data());
  const std::span sections(reinterpret_cast<const Elf64_Shdr*>(&object[header.e_shoff]), header.e_shnum);

  std::vector<std::pair<size_t, size_t>> tables = {{0, header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr)},
                                                   {header.e_shoff, sections.size_bytes()}};
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type == SHT_DYNSYM || section.sh_type == SHT_SYMTAB || section.sh_type == SHT_RELA) {
      tables.emplace_back(section.sh_offset, section.sh_size);
    }
  }

  int loaded = 0;
  int refused = 0;
  for (const auto& [start, size] : tables) {
    for (size_t at = start; at < start + size; ++at) {
      std::vector<char> damaged = object;
      damaged[at] ^= 0x41;
      if (getenv("SHOW_PROGRESS")) fprintf(stderr, "byte %zu\n", at);
      hipModule_t module = nullptr;
      ++(hipModuleLoadData(&module, damaged.data()) == hipSuccess ? loaded : refused);
      if (module) OK(hipModuleUnload(module));
    }
  }
  if (loaded > 100 && refused > 100) puts("some loaded, some were refused");
}
