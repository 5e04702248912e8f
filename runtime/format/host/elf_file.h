// libelf over bytes in memory.
#pragma once

#include <gelf.h>

#include <memory>
#include <optional>
#include <vector>

#include "runtime/base/bytes.h"

namespace hfb {

// It borrows the bytes and never writes to them. Not safe for use by two threads at once.
class ElfFile {
 public:
  static Result<ElfFile> open(Bytes bytes);

  // The content of each note with this owner and type, in the borrowed bytes.
  std::vector<Bytes> find_notes(std::string_view owner, std::uint32_t type) const;

  // The value of the first symbol of this name in the full symbol table.
  std::optional<std::uint64_t> symbol_value(std::string_view name) const;

  // The addresses in .init_array, in order, from the addends of the relocations that fill it in.
  std::vector<std::uint64_t> init_array() const;

  Elf* handle() const { return elf_.get(); }

 private:
  using Handle = std::unique_ptr<Elf, decltype(&elf_end)>;
  ElfFile(Bytes bytes, Handle elf) : bytes_(bytes), elf_(std::move(elf)) {}

  struct Section {
    GElf_Shdr header;
    Elf_Data* data;
  };
  std::vector<Section> sections_of_type(std::uint32_t type) const;

  Bytes bytes_;
  Handle elf_;
};

}  // namespace hfb
