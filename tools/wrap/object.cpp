#include "tools/wrap/object.h"

namespace hfb::tool {

Place ObjectSection::add(Bytes content, std::uint64_t aligned_to) {
  Place start = add_zeros(0, aligned_to);
  bytes.insert(bytes.end(), content.begin(), content.end());
  return start;
}

Place ObjectSection::add_zeros(std::uint64_t count, std::uint64_t aligned_to) {
  const std::uint64_t start = align_up(bytes.size(), aligned_to);
  bytes.resize(start + count);
  return {this, start};
}

Place ObjectSection::add_string(std::string_view text) { return add(as_bytes(concat(text, '\0'))); }

Place ObjectSection::add_pointer(const Place& target) {
  Place start = add_zeros(sizeof(std::uint64_t), alignof(std::uint64_t));
  relocations.push_back({start.offset, RelocationKind::absolute, target});
  return start;
}

}  // namespace hfb::tool
