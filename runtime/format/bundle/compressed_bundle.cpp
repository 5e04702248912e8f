#include "runtime/format/bundle/compressed_bundle.h"

namespace hfb {
namespace {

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

}  // namespace

Result<CompressedBundle> parse_compressed_bundle(Bytes bytes) {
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
  return CompressedBundle{version,
                          method == kMethodZlib ? Compression::zlib : Compression::zstd,
                          {sizes.inflated, hash},
                          whole.subspan(sizes.header)};
}

}  // namespace hfb
