#include "tools/wrap/object.h"

#include "runtime/format/codec/content_hash.h"

namespace hfb::tool {

Place ObjectSection::add(Bytes content, std::uint64_t aligned_to) {
  Place start = add_zeros(0, aligned_to);
  append(bytes, content);
  return start;
}

Place ObjectSection::add_zeros(std::uint64_t count, std::uint64_t aligned_to) {
  const std::uint64_t start = align_up(bytes.size(), aligned_to);
  bytes.resize(start + count);
  return {this, start};
}

Place ObjectSection::add_string(std::string_view text) { return add(as_bytes(concat(text, '\0'))); }

Place ObjectSection::add_pointer(const Place& target) {
  Place start = add_zeros(kPointerBytes, kPointerBytes);
  relocations.push_back({start.offset, RelocationKind::absolute, target});
  return start;
}

std::string content_name(Bytes content, std::string_view settings) {
  return hex(hash_of(content).low ^ hash_of(as_bytes(settings)).high);
}

void run_at_start(Object& object, const std::vector<Place>& functions) {
  // Both Microsoft's C runtime and MinGW's run .CRT$XC*. A linker may drop a COMDAT that nothing refers to.
  const bool is_elf = object.format == ObjectFormat::elf;
  ObjectSection& list =
      object.add_section(is_elf ? ".init_array.00101" : ".CRT$XCT", SectionKind::constructors, kPointerBytes, is_elf);
  for (const Place& function : functions) list.add_pointer(function);
}

}  // namespace hfb::tool
