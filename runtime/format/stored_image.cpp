#include "runtime/format/stored_image.h"

#include <vector>

namespace hfb {

Status StoredImage::stream(const Take& take) const {
  if (compression == Compression::none) return take(stored);
  HFB_TRY(const auto inflater, Inflater::open(compression, stored, seal));
  HFB_CHECK(stream_from(*inflater, 0, take));
  return inflater->finish();
}

Status StoredImage::stream_from(Inflater& inflater, std::uint64_t position, const Take& take) const {
  HFB_CHECK(inflater.skip(offset - position, "the start of the image"));
  constexpr std::uint64_t kPieceSize = std::uint64_t{256} << 10;
  std::vector<std::byte> buffer(std::min(size, kPieceSize));
  for (std::uint64_t done = 0; done < size; done += buffer.size()) {
    const MutableBytes piece = std::span(buffer).first(std::min<std::uint64_t>(buffer.size(), size - done));
    HFB_CHECK(inflater.read(piece, "the end of the image"));
    HFB_CHECK(take(piece));
  }
  return {};
}

}  // namespace hfb
