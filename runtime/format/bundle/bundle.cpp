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
  return Image{id, parse_entry_id(id), header.offset, header.size, parse_offload_kind(id)};
}

// Every image must lie within `size_limit`.
Result<std::vector<Image>> parse_table(ByteStream& bundle, std::uint64_t size_limit) {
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

Result<Bundle> parse_plain(Bytes bytes) {
  MemoryStream stream(bytes);
  HFB_TRY(std::vector<Image> images, parse_table(stream, bytes.size()));
  std::uint64_t end = stream.position();
  for (Image& image : images) {
    if (image.size == 0) continue;
    image.stored = bytes.subspan(image.offset, image.size);
    end = std::max(end, image.offset + image.size);
  }
  return Bundle{bytes.first(end), std::move(images)};
}

constexpr std::uint64_t kVersionOffset = 4;
constexpr std::uint64_t kMethodOffset = 6;
constexpr std::uint64_t kSizesOffset = 8;
constexpr std::uint64_t kHashSize = sizeof(BundleHash);
constexpr std::uint16_t kMethodZlib = 0;
constexpr std::uint16_t kMethodZstd = 1;
constexpr std::string_view kHeader = "the compressed bundle's header";

struct Sizes {
  std::uint64_t header;
  std::uint64_t total;
  std::uint64_t inflated;
};

template <class Size>
Result<Sizes> read_both_sizes(Bytes bytes) {
  HFB_TRY(const auto total, read_at<Size>(bytes, kSizesOffset, kHeader));
  HFB_TRY(const auto inflated, read_at<Size>(bytes, kSizesOffset + sizeof(Size), kHeader));
  return Sizes{kSizesOffset + 2 * sizeof(Size) + kHashSize, total, inflated};
}

Result<Sizes> read_sizes(Bytes bytes, unsigned version) {
  switch (version) {
    case 1: {
      HFB_TRY(const auto inflated, read_at<std::uint32_t>(bytes, kSizesOffset, kHeader));
      return Sizes{kSizesOffset + sizeof inflated + kHashSize, bytes.size(), inflated};
    }
    case 2: return read_both_sizes<std::uint32_t>(bytes);
    case 3: return read_both_sizes<std::uint64_t>(bytes);
    default: return fail(Errc::damaged, "the compressed bundle has version ", version, "; versions 1 to 3 are known");
  }
}

struct CompressedHeader {
  unsigned version;
  Compression method;
  Seal seal;
  Bytes payload;  // in version 1, all that follows the header
};

Result<CompressedHeader> parse_compressed_header(Bytes bytes) {
  HFB_TRY(const auto version, read_at<std::uint16_t>(bytes, kVersionOffset, kHeader));
  HFB_TRY(const auto method, read_at<std::uint16_t>(bytes, kMethodOffset, kHeader));
  HFB_TRY(const Sizes sizes, read_sizes(bytes, version));
  if (method != kMethodZlib && method != kMethodZstd) {
    return fail(Errc::damaged, "the compressed bundle uses method ", method, ", which is neither zlib nor zstd");
  }
  if (sizes.total < sizes.header) return fail(Errc::damaged, "the compressed bundle is smaller than its own header");
  HFB_CHECK(check_inflated_size(sizes.inflated));
  HFB_TRY(const Bytes whole, slice(bytes, 0, sizes.total, "the compressed bundle"));
  HFB_TRY(const auto hash, read_at<BundleHash>(whole, sizes.header - kHashSize, kHeader));
  return CompressedHeader{version,
                          method == kMethodZlib ? Compression::zlib : Compression::zstd,
                          {sizes.inflated, hash},
                          whole.subspan(sizes.header)};
}

Result<Bundle> parse_compressed(Bytes bytes) {
  HFB_TRY(const CompressedHeader header, parse_compressed_header(bytes));
  HFB_TRY(const auto stream, Inflater::open(header.method, header.payload));
  HFB_TRY(std::vector<Image> images, parse_table(*stream, header.seal.inflated_size));
  // Version 1 does not say where it ends, and neither method makes data much larger.
  constexpr std::uint64_t kSlack = 1024;
  const std::uint64_t limit = header.version == 1 ? 2 * header.seal.inflated_size + kSlack : UINT64_MAX;
  for (Image& image : images) {
    image.stored = header.payload.first(std::min(header.payload.size(), limit));
    image.compression = header.method;
    image.seal = header.seal;
  }
  return Bundle{Bytes(bytes.data(), end_of(header.payload)), std::move(images)};
}

}  // namespace

bool is_bundle(Bytes bytes) { return starts_with(bytes, kBundleMagic) || starts_with(bytes, kCompressedBundleMagic); }

Result<Bundle> parse_bundle(Bytes bytes) {
  HFB_TRY(Bundle bundle, starts_with(bytes, kCompressedBundleMagic) ? parse_compressed(bytes) : parse_plain(bytes));
  std::erase_if(bundle.images, [](const Image& image) { return image.size == 0; });
  return bundle;
}

bool states_its_size(Bytes bundle) {
  if (!starts_with(bundle, kCompressedBundleMagic)) return true;
  const auto version = read_at<std::uint16_t>(bundle, kVersionOffset, kHeader);
  return !version || *version != 1;
}

Result<Bytes> exact_extent(Bytes bundle) {
  if (states_its_size(bundle)) return bundle;
  HFB_TRY(const CompressedHeader header, parse_compressed_header(bundle));
  HFB_TRY(const auto stream, Inflater::open(header.method, header.payload));
  HFB_CHECK(stream->finish());
  return bundle.first(bundle.size() - stream->unread());
}

}  // namespace hfb
