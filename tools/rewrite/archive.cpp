// Rewriting a static archive. Members keep their order, names and dates; only sizes and offsets change.
//
//   "/"              big-endian u32 count, then the offset of the header of each symbol's member
//   "/SYM64/"        the same with u64
//   a second "/"     Microsoft's: little-endian u32 count, then the offset of each member's header
#include <algorithm>

#include "runtime/format/host/archive.h"
#include "tools/rewrite/rewriters.h"

namespace hfb::tool {
namespace {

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
  if (!offsets.empty())
    rewrite.overwrite(index.data() + sizeof(Word), std::string(as_text(std::as_bytes(std::span(offsets)))));
  return {};
}

Status move_indexes(Rewrite& rewrite) {
  HFB_TRY(const std::vector<ArchiveTable> tables, read_archive_tables(rewrite.input()));
  for (const ArchiveTable& table : tables) {
    if (table.name == "//") continue;
    const std::endian order = &table == tables.data() ? std::endian::big : std::endian::little;
    HFB_CHECK(table.name == "/" ? move_offsets<std::uint32_t>(table.bytes, order, rewrite)
                                : move_offsets<std::uint64_t>(table.bytes, order, rewrite));
  }
  return {};
}

}  // namespace

Status rewrite_archive(std::vector<Rewrite> members, Rewrite& rewrite) {
  if (members.empty()) return {};
  for (Rewrite& member : members) {
    // An object's size changes by an even number, so its padding stays right.
    std::string size = concat(member.size());
    size.resize(sizeof(ArchiveHeader::size), ' ');
    rewrite.overwrite(member.input().data() - sizeof(ArchiveHeader) + offsetof(ArchiveHeader, size), size);
    HFB_CHECK(rewrite.absorb(std::move(member)));
  }
  return move_indexes(rewrite);
}

}  // namespace hfb::tool
