#include "runtime/format/pack/pack.h"

#include "runtime/format/bundle/bundle.h"

namespace hfb {
namespace {

Result<Image> find_in_bundle(Bytes stored, std::string_view id, const PackRow& row) {
  HFB_TRY(Bundle bundle, parse_bundle(stored));
  const auto image = std::ranges::find(bundle.images, id, &Image::id);
  if (image == bundle.images.end() || !image->is_compressed() || image->size != row.size) {
    return fail(Errc::damaged, "the pack is damaged: a bundle in it lacks ", printable(id));
  }
  image->hash = row.hash;
  return std::move(*image);
}

}  // namespace

Error hash_mismatch() { return fail(Errc::damaged, "the pack is damaged: the image does not match its hash"); }

Result<Pack> Pack::open(Bytes file) {
  if (!starts_with(file, kPackMagic)) return fail(Errc::damaged, "it is not a pack");
  HFB_TRY(const auto version, read_at<std::uint64_t>(file, kPackMagic.size(), "the pack's version"));
  if (PackVersion{version} != PackVersion::of_images && PackVersion{version} != PackVersion::with_bundles) {
    return fail(Errc::damaged, "the pack has version ", version, ", and this release reads 1 and 2");
  }
  const auto trailer = read_at<PackTrailer>(file, file.size() - sizeof(PackTrailer), "the pack's trailer");
  if (!trailer || trailer->magic != PackTrailer::kMagic) {
    return fail(Errc::damaged, "the pack is cut short, or has something appended");
  }
  if (trailer->count > file.size() / sizeof(PackRow)) {
    return fail(Errc::damaged, "the pack claims ", trailer->count, " images, more than it has room for");
  }
  HFB_TRY(const Bytes index, slice(file, trailer->index_offset, trailer->count * sizeof(PackRow), "the pack's index"));
  return Pack(file, index);
}

PackRow Pack::row(std::uint64_t index) const { return *read_at<PackRow>(index_, index * sizeof(PackRow), "a row"); }

Result<Image> Pack::image(std::uint64_t index) const {
  const PackRow found = row(index);
  HFB_TRY(const Bytes id, slice(file_, found.id_offset, found.id_length, "an image's ID"));
  HFB_TRY(const Bytes stored, slice(file_, found.offset, found.stored_size, "an image"));
  if (found.method == PackRow::kInBundle) return find_in_bundle(stored, as_text(id), found);
  const bool is_plain = found.method == PackRow::kPlain && found.stored_size == found.size;
  if ((!is_plain && found.method != PackRow::kZstd) || found.offset % kImageAlignment != 0 || stored.empty() ||
      id.size() > kMaxEntryIdLength) {
    return fail(Errc::damaged, "row ", index, " of the pack's index is not valid");
  }
  return Image{.id = std::string(as_text(id)),
               .target = parse_entry_id(as_text(id)),
               .size = found.size,
               .kind = parse_offload_kind(as_text(id)),
               .stored = stored,
               .compression = is_plain ? Compression::none : Compression::zstd,
               .hash = found.hash,
               .page_aligned = is_plain};
}

Result<std::optional<Image>> Pack::find(const ContentHash& hash) const {
  // By hand, because the standard search requires an order that a damaged index may not have.
  for (std::uint64_t first = 0, end = count(); first < end;) {
    const std::uint64_t middle = first + (end - first) / 2;
    const ContentHash here = row(middle).hash;
    if (here == hash) {
      HFB_TRY(Image found, image(middle));
      return found;
    }
    if (here < hash) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return std::nullopt;
}

}  // namespace hfb
