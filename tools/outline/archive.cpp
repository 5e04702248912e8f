// Outlining in a static archive. Members keep their order, names and dates; only sizes and offsets change.
//
//   member header    0 name, 48 decimal size, 60 the member, padded to an even size
//   "/"              big-endian u32 count, then the offset of the header of each symbol's member
//   "/SYM64/"        the same with u64
//   a second "/"     Microsoft's: little-endian u32 count, then the offset of each member's header
#include <algorithm>
#include <charconv>

#include "tools/outline/rewriters.h"

namespace hfb::tool {
namespace {

constexpr std::uint64_t kFirstHeader = 8;
constexpr std::uint64_t kHeaderSize = 60;
constexpr std::uint64_t kSizeField = 48;
constexpr std::size_t kSizeWidth = 10;

template <class Word>
Word in_order(Word word, std::endian order) {
  if (order == std::endian::big) std::ranges::reverse(writable_bytes_of(word));
  return word;
}

template <class Word>
Status move_offsets(Bytes index, std::endian order, Rewrite& rewrite) {
  HFB_TRY(const auto count, read_at<Word>(index, 0, "the symbol index"));
  std::vector<Word> offsets;
  while (offsets.size() < in_order(count, order)) {
    HFB_TRY(const auto offset, read_at<Word>(index, (offsets.size() + 1) * sizeof(Word), "the symbol index"));
    offsets.push_back(in_order(static_cast<Word>(rewrite.moved(in_order(offset, order))), order));
  }
  if (!offsets.empty()) rewrite.overwrite(index.data() + sizeof(Word), std::as_bytes(std::span(offsets)));
  return {};
}

Status move_indexes(Rewrite& rewrite) {
  const Bytes archive = rewrite.input();
  for (std::uint64_t at = kFirstHeader;;) {
    HFB_TRY(const Bytes header, slice(archive, at, kHeaderSize, "a member's header"));
    const std::string_view text = as_text(header);
    const bool is_wide = text.starts_with("/SYM64/ ");
    if (!is_wide && !text.starts_with("/ ")) return {};
    std::uint64_t size = 0;
    std::from_chars(text.data() + kSizeField, text.data() + kSizeField + kSizeWidth, size);
    HFB_TRY(const Bytes index, slice(archive, at + kHeaderSize, size, "the symbol index"));
    const std::endian order = at == kFirstHeader ? std::endian::big : std::endian::little;
    HFB_CHECK(is_wide ? move_offsets<std::uint64_t>(index, order, rewrite)
                      : move_offsets<std::uint32_t>(index, order, rewrite));
    at = align_up(at + kHeaderSize + size, 2);
  }
}

}  // namespace

Status rewrite_archive(std::vector<Rewrite> members, Rewrite& rewrite) {
  if (members.empty()) return {};
  for (Rewrite& member : members) {
    // An object's size changes by an even number, so its padding stays right.
    std::string size = concat(member.size());
    size.resize(kSizeWidth, ' ');
    rewrite.overwrite(member.input().data() - kHeaderSize + kSizeField, as_bytes(size));
    HFB_CHECK(rewrite.absorb(std::move(member)));
  }
  return move_indexes(rewrite);
}

}  // namespace hfb::tool
