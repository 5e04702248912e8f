#include "runtime/format/bundle/bundle.h"

#include <array>

namespace hfb {
namespace {

struct EntryHeader {
  std::uint64_t offset;
  std::uint64_t size;
  std::uint64_t id_length;
};

Result<Image> parse_entry(ByteStream& bundle, std::uint64_t size_limit) {
  HFB_TRY(const auto header, bundle.read_value<EntryHeader>("a bundle entry"));
  if (header.id_length > kMaxEntryIdLength) {
    return fail(Errc::damaged, "an entry's ID claims ", header.id_length, " bytes; the limit is ", kMaxEntryIdLength);
  }
  std::string id(header.id_length, '\0');
  HFB_CHECK(bundle.read(std::as_writable_bytes(std::span(id)), "an entry's ID"));
  // An empty entry has the offset of the next image, or lies past the end if there is none.
  if (header.size > 0 && !fits(header.offset, header.size, size_limit)) {
    return out_of_bounds(concat("the image for ", printable(id)), header.offset, header.size, size_limit);
  }
  TargetId target = parse_entry_id(id);
  return Image{std::move(id), std::move(target), header.offset, header.size};
}

}  // namespace

Result<std::vector<Image>> parse_bundle(ByteStream& bundle, std::uint64_t size_limit) {
  HFB_TRY(const auto magic, bundle.read_value<std::array<std::byte, kBundleMagic.size()>>("the bundle's magic"));
  if (as_text(magic) != kBundleMagic) return fail(Errc::damaged, "the bundle does not start with ", kBundleMagic);
  HFB_TRY(const auto count, bundle.read_value<std::uint64_t>("the bundle's entry count"));
  if (count > kMaxBundleEntries) {
    return fail(Errc::damaged, "the bundle claims ", count, " entries; the limit is ", kMaxBundleEntries);
  }
  std::vector<Image> images;
  while (images.size() < count) {
    HFB_TRY(Image image, parse_entry(bundle, size_limit));
    images.push_back(std::move(image));
  }
  return images;
}

}  // namespace hfb
