#include "runtime/format/host/host_binary.h"

#include <algorithm>

namespace hfb {

void HostBinary::sort() {
  std::ranges::sort(pointers, {}, &HostPointer::place);
  std::ranges::sort(segments, {}, [](const HostSegment& segment) { return segment.range.address; });
  std::ranges::sort(linkage.imports);
  linkage.imports.erase(std::ranges::unique(linkage.imports).begin(), linkage.imports.end());
}

HostRange HostBinary::at(std::uint64_t address) const {
  const auto after =
      std::ranges::upper_bound(segments, address, {}, [](const HostSegment& segment) { return segment.range.address; });
  if (after == segments.begin() || !std::prev(after)->range.holds(address)) return {};
  const HostRange& range = std::prev(after)->range;
  return range.from(address - range.address);
}

std::optional<std::uint64_t> HostBinary::pointer_at(std::uint64_t address) const {
  const auto relocated = std::ranges::lower_bound(pointers, address, {}, &HostPointer::place);
  if (relocated != pointers.end() && relocated->place == address) return relocated->target;
  // Fixed-address programs, packed relocations and PE files keep the value in place.
  const auto in_place = read_at<std::uint64_t>(at(address).bytes, 0, "a pointer");
  return in_place && *in_place != 0 ? std::optional(*in_place) : std::nullopt;
}

bool HostBinary::imports(std::string_view symbol) const { return std::ranges::binary_search(linkage.imports, symbol); }

std::uint64_t place_section(std::uint64_t end, std::uint64_t alignment) {
  const std::uint64_t page = align_up(end + 1, kImageAlignment);
  return alignment >= kImageAlignment ? page : page + std::max<std::uint64_t>(alignment, 1);
}

Result<std::string_view> read_string(Bytes bytes, std::uint64_t offset, std::string_view what) {
  const std::size_t end = as_text(bytes).find('\0', offset);
  if (end == std::string_view::npos) return fail(Errc::damaged, what, " (at offset ", offset, ") has no end");
  return as_text(bytes).substr(offset, end - offset);
}

}  // namespace hfb
