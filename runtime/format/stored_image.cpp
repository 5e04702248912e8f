#include "runtime/format/stored_image.h"

#include <vector>

namespace hfb {

Status StoredImage::stream(const std::function<Status(Bytes)>& take) const {
  if (compression == Compression::none) return take(stored);
  HFB_TRY(const auto inflater, Inflater::open(compression, stored));
  HFB_CHECK(inflater->skip(offset, "the start of the image"));
  constexpr std::uint64_t kPieceSize = std::uint64_t{256} << 10;
  std::vector<std::byte> buffer(std::min(size, kPieceSize));
  for (std::uint64_t done = 0; done < size; done += buffer.size()) {
    const MutableBytes piece = std::span(buffer).first(std::min<std::uint64_t>(buffer.size(), size - done));
    HFB_CHECK(inflater->read(piece, "the end of the image"));
    HFB_CHECK(take(piece));
  }
  // zlib ends with a checksum. The bundler's zstd frames have none, so reading on would prove nothing.
  return compression == Compression::zlib ? inflater->finish() : Status();
}

}  // namespace hfb
