#include "tools/rewrite/section_splice.h"

#include <algorithm>

namespace hfb::tool {
namespace {

constexpr std::uint64_t kTableAlignment = 64;

// A field that counts from the end of its instruction gets an addend up to this far before the target.
constexpr std::int64_t kLargestBias = 8;

// A section that holds nothing else needs no more than its replacements do.
std::uint64_t new_alignment(std::uint64_t old, const SectionCuts& cuts) {
  const auto first = std::ranges::find_if(cuts.cuts, &Cut::payload);
  return std::max<std::uint64_t>(cuts.is_dedicated ? std::min(old, first->payload->alignment) : old, 1);
}

}  // namespace

SectionSplice::SectionSplice(std::string_view name, Bytes section, std::uint64_t alignment, const SectionCuts& cuts)
    : name_(name), section_(section), alignment_(new_alignment(alignment, cuts)), name_shift_(cuts.name_shift) {
  for (const Cut& cut : cuts.cuts) {
    const std::uint64_t start = offset_in(section, cut.bytes);
    const std::uint64_t end = start + cut.bytes.size();
    const std::uint64_t new_start = moved(start);
    std::uint64_t new_end = new_start + (cut.payload ? cut.payload->replacement.size() : 0);
    // Whatever follows keeps its alignment.
    if (end < section.size()) new_end += (end - new_end) % alignment_;
    pieces_.push_back({start, end, new_start, new_end, cut.payload});
  }
}

std::size_t SectionSplice::payload_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(pieces_, &Piece::payload));
}

const SectionSplice::Piece* SectionSplice::piece_at(std::uint64_t offset) const {
  const auto piece = std::ranges::upper_bound(pieces_, offset, {}, &Piece::end);
  return piece != pieces_.end() && piece->start <= offset ? &*piece : nullptr;
}

std::uint64_t SectionSplice::moved(std::uint64_t offset) const {
  if (const Piece* piece = piece_at(offset)) {
    return piece->payload || offset == piece->start ? piece->new_start : piece->new_end;
  }
  const auto next = std::ranges::upper_bound(pieces_, offset, {}, &Piece::end);
  return next == pieces_.begin() ? offset : std::prev(next)->new_end + (offset - std::prev(next)->end);
}

Status SectionSplice::check_survives(std::uint64_t offset, std::string_view what) const {
  const Piece* piece = piece_at(offset);
  if (!piece || !piece->payload || offset == piece->start) return {};
  return fail(Errc::unsupported, what, " points into the middle of the device code, at ", printable(name_), '+',
              hex(offset));
}

Result<std::uint64_t> SectionSplice::moved_field(std::uint64_t offset) const {
  if (!piece_at(offset)) return moved(offset);
  return fail(Errc::unsupported, "the linker has to change the device code at ", printable(name_), '+', hex(offset));
}

Result<std::int64_t> SectionSplice::moved_addend(std::uint64_t value, std::int64_t addend,
                                                 bool is_section_symbol) const {
  const std::uint64_t target = value + static_cast<std::uint64_t>(addend);
  if (static_cast<std::int64_t>(target) < 0) return static_cast<std::int64_t>(target - moved(value));
  if (!is_section_symbol && addend <= 0 && addend >= -kLargestBias) return addend;
  const Piece* piece = piece_at(target);
  if (piece && target != piece->start && piece->end - target <= kLargestBias) {
    return static_cast<std::int64_t>(piece->new_end - (piece->end - target) - moved(value));
  }
  HFB_CHECK(check_survives(target, "a relocation"));
  return static_cast<std::int64_t>(moved(target) - moved(value));
}

Status SectionSplice::apply(const HostBinary& host, Rewrite& rewrite) const {
  for (const Piece& piece : pieces_) {
    const Bytes content = piece.payload ? piece.payload->replacement : Bytes();
    const std::uint64_t size = piece.new_end - piece.new_start;
    HFB_CHECK(rewrite.replace(section_.subspan(piece.start, piece.end - piece.start), content, size - content.size()));
    if (!piece.payload) continue;
    for (const std::uint64_t word : piece.payload->size_words) {
      if (const Bytes field = host.at(word).bytes; field.size() >= sizeof size) rewrite.put(field.data(), size);
    }
  }
  return rewrite.replace(section_.last(0), "", (section_.size() - size()) % kTableAlignment);
}

Status apply_splices(const SectionSplices& splices, const HostBinary& host, const Payloads& payloads,
                     Rewrite& rewrite) {
  std::multimap<const std::byte*, const SectionSplice*> in_file_order;
  std::size_t count = 0;
  for (const auto& [number, splice] : splices) {
    in_file_order.emplace(splice.old_bytes().data(), &splice);
    count += splice.payload_count();
  }
  HFB_CHECK(check_all_cut(count, payloads));
  for (const auto& [start, splice] : in_file_order) HFB_CHECK(splice->apply(host, rewrite));
  return {};
}

}  // namespace hfb::tool
