#include "tools/rewrite/image_reader.h"

#include "runtime/base/os/mapped_file.h"
#include "runtime/format/bundle/bundle_writer.h"
#include "runtime/format/pack/pack.h"
#include "tools/support/output_file.h"
#include "tools/support/strip.h"

namespace hfb::tool {
namespace {

constexpr std::uint64_t kLargestInMemory = std::uint64_t{64} << 20;

// Whether nothing has been dropped from it, and it is stored as it should be.
bool may_stay(const Payload& payload, bool compress) {
  if (std::ranges::any_of(payload.images, &Image::is_elsewhere)) return false;
  if (!is_bundle(payload.bytes)) return !compress && payload.images.size() == 1;
  const Result<Bundle> bundle = parse_bundle(payload.bytes);
  return bundle && bundle->images.size() == payload.images.size() &&
         starts_with(payload.bytes, kCompressedBundleMagic) == compress;
}

}  // namespace

Result<ImageBytes> ImageReader::read(const Image& image) {
  const bool is_large = image.is_compressed() && image.size > kLargestInMemory;
  HFB_TRY(ImageBytes code, is_large ? read_through_file(image) : fetcher_.fetch(image));
  if (!strips_debug_) return code;
  HFB_TRY(auto stripped, strip_debug(code.bytes));
  if (!stripped) return code;
  const auto owner = std::make_shared<const std::vector<std::byte>>(*std::move(stripped));
  return ImageBytes{*owner, owner};
}

Result<ImageBytes> ImageReader::read_through_file(const Image& image) const {
  HFB_TRY(OutputFile scratch, OutputFile::create(neighbour_));
  HFB_CHECK(image.stream([&](Bytes piece) { return scratch.write(piece); }));
  HFB_TRY(const auto mapping, MappedFile::open(scratch.present_path()));
  if (image.hash && hash_of(mapping->bytes()) != *image.hash) return hash_mismatch();
  return ImageBytes{mapping->bytes(), mapping};
}

bool were_compressed(std::span<const Image> images) { return !images.empty() && images.front().is_compressed(); }

Result<std::optional<std::vector<std::byte>>> rebuild_bundle(const Payload& payload, ImageReader& reader,
                                                             bool compress) {
  using Rebuilt = std::optional<std::vector<std::byte>>;
  std::vector<ImageBytes> codes;
  std::vector<BundleEntry> entries;
  bool is_same = may_stay(payload, compress);
  for (const Image& image : payload.images) {
    HFB_TRY(codes.emplace_back(), reader.read(image));
    entries.push_back({image.id, codes.back().bytes});
    is_same &= codes.back().bytes.size() == image.size;
  }
  if (is_same) return Rebuilt();
  std::vector<std::byte> plain = write_bundle(entries);
  codes.clear();
  if (!compress || entries.empty()) return Rebuilt(std::move(plain));
  HFB_TRY(std::vector<std::byte> compressed, compress_bundle(plain));
  return Rebuilt(std::move(compressed));
}

}  // namespace hfb::tool
