// damaged_tables FILE: loads a code object once for each byte of its ELF tables, with that byte changed.
#include <elf.h>
#include <sys/mman.h>

#include <algorithm>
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

  // A changed size or offset leads beyond the object. There it must find the same each time: zeros, and then nothing.
  constexpr size_t kRoom = 1 << 16;
  auto* damaged = static_cast<char*>(mmap(nullptr, 2 * kRoom, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  CHECK(object.size() < kRoom && mprotect(damaged, kRoom, PROT_READ | PROT_WRITE) == 0);

  int loaded = 0;
  int refused = 0;
  for (const auto& [start, size] : tables) {
    for (size_t at = start; at < start + size; ++at) {
      std::ranges::copy(object, damaged);
      damaged[at] ^= 0x41;
      if (getenv("SHOW_PROGRESS")) fprintf(stderr, "byte %zu\n", at);
      hipModule_t module = nullptr;
      ++(hipModuleLoadData(&module, damaged) == hipSuccess ? loaded : refused);
      if (module) OK(hipModuleUnload(module));
    }
  }
  if (loaded > 100 && refused > 100) puts("some loaded, some were refused");
}
