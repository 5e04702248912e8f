// A program, library or object as the search for device code sees it, whatever its file format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/base/bytes.h"

namespace hfb {

// Bytes of the file and where they will lie in memory. An object has no addresses yet, so its sections are given ones
// that are aligned exactly as far as the linker must align them.
struct HostRange {
  std::uint64_t address = 0;
  Bytes bytes;

  bool holds(std::uint64_t other) const { return other - address < bytes.size(); }
  HostRange from(std::uint64_t offset) const { return {address + offset, bytes.subspan(offset)}; }
};

struct HostSection {
  std::string_view name;
  HostRange range;
};

struct HostSegment {
  HostRange range;
  bool may_hold_pointers;
};

// A pointer that the linker or the loader fills in.
struct HostPointer {
  std::uint64_t place;
  std::uint64_t target;
};

// What a binary asks of the dynamic loader.
struct Linkage {
  std::uint16_t machine = 0;              // as ELF numbers it; 0 in other formats
  std::vector<std::string_view> imports;  // sorted
  std::vector<std::string_view> libraries;
  std::string_view soname;
  std::string_view rpath;
  std::string_view runpath;
};

// It borrows the file's bytes.
struct HostBinary {
  std::string_view description;       // such as "ELF shared library"
  std::vector<HostSection> sections;  // those with bytes; a stripped file may have none
  std::vector<HostSegment> segments;
  std::vector<HostPointer> pointers;  // by place
  Linkage linkage;

  // Puts `pointers` and the imports in order. The reader of each format ends with it.
  void sort();

  // From `address` to the end of its segment. Empty if the file holds nothing for that address.
  HostRange at(std::uint64_t address) const;

  // What the pointer at `address` will be, relative to the same base as every other address here.
  std::optional<std::uint64_t> pointer_at(std::uint64_t address) const;

  bool imports(std::string_view symbol) const;
};

// A linked ELF file needs no section headers. Nothing is read but headers, symbols and relocations.
Result<HostBinary> read_host_elf(Bytes file);

// A COFF object, or a PE program or DLL.
Result<HostBinary> read_host_coff(Bytes file);

// The address to give the next section of an object. `end` is where the one before it ends.
std::uint64_t place_section(std::uint64_t end, std::uint64_t alignment);

// The terminated string at `offset`.
Result<std::string_view> read_string(Bytes bytes, std::uint64_t offset, std::string_view what);

}  // namespace hfb
