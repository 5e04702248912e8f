// Stretches of a file, by their offsets.
#pragma once

#include <elf.h>

#include <cstdint>
#include <span>
#include <vector>

namespace hfb::tool {

struct Span {
  std::uint64_t begin, end;

  std::uint64_t size() const { return end - begin; }
  bool holds(std::uint64_t offset) const { return begin <= offset && offset < end; }
  bool covers(const Span& other) const { return begin <= other.begin && other.end <= end; }
  bool overlaps(const Span& other) const { return begin < other.end && other.begin < end; }
};

inline Span span_of(const Elf64_Phdr& segment) { return {segment.p_offset, segment.p_offset + segment.p_filesz}; }
inline Span span_of(const Elf64_Shdr& section) {
  return {section.sh_offset, section.sh_offset + (section.sh_type == SHT_NOBITS ? 0 : section.sh_size)};
}

// What is left of `whole` without the others, which are in order of their starts.
inline std::vector<Span> subtract(Span whole, std::span<const Span> others) {
  std::vector<Span> left;
  for (const Span& other : others) {
    if (!whole.overlaps(other)) continue;
    if (whole.begin < other.begin) left.push_back({whole.begin, other.begin});
    whole.begin = std::min(other.end, whole.end);
  }
  if (whole.size() > 0) left.push_back(whole);
  return left;
}

}  // namespace hfb::tool
