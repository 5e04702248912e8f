// A host object under construction, apart from the file format that it will be written in.
#pragma once

#include <deque>
#include <map>

#include "tools/support/files.h"

namespace hfb::tool {

inline constexpr std::uint64_t kPointerBytes = sizeof(std::uint64_t);

enum class ObjectFormat { elf, coff };
enum class SectionKind { code, constant, data, constructors, function_table };
enum class RelocationKind {
  absolute,    // 64 bits
  relative,    // 32 bits, from the end of the field
  call,        // the same, through the linker's stub if need be
  from_image,  // 32 bits, from the start of the program or DLL; COFF only
};

struct ObjectSection;

// A place in this object, or a symbol from outside it.
struct Place {
  const ObjectSection* section = nullptr;
  std::uint64_t offset = 0;
  std::string symbol;  // without a section

  Place operator+(std::uint64_t distance) const { return {section, offset + distance, symbol}; }
};

struct Relocation {
  std::uint64_t offset;
  RelocationKind kind;
  Place target;
};

struct ObjectSection {
  std::string name;
  SectionKind kind;
  std::uint64_t alignment;
  bool is_once_only;  // part of the object's group
  std::vector<std::byte> bytes;
  std::vector<Relocation> relocations;

  // Each of these appends, and returns where it did.
  Place add(Bytes content, std::uint64_t aligned_to = 1);
  Place add_zeros(std::uint64_t count, std::uint64_t aligned_to);
  Place add_string(std::string_view text);
  Place add_pointer(const Place& target);

  Place end() const { return {this, bytes.size()}; }
};

// Hidden, so that each library that links the object has its own.
struct ObjectSymbol {
  Place place;
  std::uint64_t size;
};

// Its once-only sections form one group, of which a linker keeps one copy for each signature.
struct Object {
  ObjectFormat format;
  std::string signature;
  std::deque<ObjectSection> sections;
  std::map<std::string, ObjectSymbol> symbols;
  std::vector<Place> functions;  // in order, all in one section

  ObjectSection& add_section(std::string name, SectionKind kind, std::uint64_t alignment, bool is_once_only = true) {
    return sections.emplace_back(std::move(name), kind, alignment, is_once_only);
  }
};

// For a signature: the same only for the same content and settings.
std::string content_name(Bytes content, std::string_view settings);

// Makes the functions constructors, as early as the new offload driver's, and so before the program's own.
void run_at_start(Object& object, const std::vector<Place>& functions);

// For x86-64. The same object always gives the same bytes.
Status write_elf_object(const Object& object, const Path& path);
Status write_coff_object(const Object& object, const Path& path);

}  // namespace hfb::tool
