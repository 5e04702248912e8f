// The headers of a 64-bit ELF file, each with its place in the file, which libelf does not tell.
#pragma once

#include <elf.h>

#include <vector>

#include "runtime/base/bytes.h"

namespace hfb::tool {

// A record, copied from where it lies.
template <class T>
struct Located : T {
  const std::byte* place;

  const T& value() const { return *this; }
};

// The whole records in a table.
template <class T>
std::vector<Located<T>> rows_of(Bytes table) {
  std::vector<Located<T>> rows(table.size() / sizeof(T));
  for (std::size_t index = 0; index < rows.size(); ++index) {
    rows[index].place = table.data() + index * sizeof(T);
    std::memcpy(static_cast<T*>(&rows[index]), rows[index].place, sizeof(T));
  }
  return rows;
}

struct ElfSection {
  Located<Elf64_Shdr> header;
  std::string_view name;
  Bytes bytes;

  bool is_loaded() const { return (header.sh_flags & SHF_ALLOC) != 0; }
};

// It borrows the file's bytes, within which every section and segment has been checked to lie.
struct ElfTables {
  static Result<ElfTables> read(Bytes file);

  Elf64_Ehdr header;
  std::vector<Elf64_Phdr> segments;
  std::vector<ElfSection> sections;
};

}  // namespace hfb::tool
